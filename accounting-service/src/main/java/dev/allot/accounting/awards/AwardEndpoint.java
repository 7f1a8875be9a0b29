package dev.allot.accounting.awards;

import com.google.api.HttpBody;
import com.google.protobuf.Empty;
import dev.allot.accounting.accounts.Visibility;
import dev.allot.accounting.ledger.Refunds;
import dev.allot.accounting.ledger.TimeZoneRecount;
import dev.allot.accounting.store.Transaction;
import dev.allot.accounting.store.Transactions;
import dev.allot.api.v1.AmendAwardRequest;
import dev.allot.api.v1.Award;
import dev.allot.api.v1.AwardProgress;
import dev.allot.api.v1.AwardServiceGrpc;
import dev.allot.api.v1.CreateAwardRequest;
import dev.allot.api.v1.CreateRefundRequest;
import dev.allot.api.v1.DeleteAwardRequest;
import dev.allot.api.v1.ExportQuotasRequest;
import dev.allot.api.v1.GetAwardProgressRequest;
import dev.allot.api.v1.GetAwardRequest;
import dev.allot.api.v1.GetProgrammeRequest;
import dev.allot.api.v1.ImportAwardsRequest;
import dev.allot.api.v1.ImportAwardsResponse;
import dev.allot.api.v1.ListAwardProgressResponse;
import dev.allot.api.v1.ListAwardsRequest;
import dev.allot.api.v1.ListAwardsResponse;
import dev.allot.api.v1.ListQuotasRequest;
import dev.allot.api.v1.ListQuotasResponse;
import dev.allot.api.v1.Programme;
import dev.allot.api.v1.Refund;
import dev.allot.api.v1.UpdateAwardRequest;
import dev.allot.api.v1.UpdateProgrammeRequest;
import dev.allot.mapping.accounts.AccountFields;
import dev.allot.platform.rpc.Replies;
import dev.allot.platform.rpc.fields.Pages;
import dev.allot.platform.rpc.fields.Ranges;
import io.grpc.stub.StreamObserver;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.springframework.grpc.server.service.GrpcService;

/** The award methods of the public API. */
@GrpcService
class AwardEndpoint extends AwardServiceGrpc.AwardServiceImplBase {
  private final Transactions transactions;

  AwardEndpoint(Transactions transactions) {
    this.transactions = transactions;
  }

  @Override
  public void getProgramme(GetProgrammeRequest request, StreamObserver<Programme> observer) {
    read(observer, transaction -> transaction.programme().filled());
  }

  @Override
  public void updateProgramme(UpdateProgrammeRequest request, StreamObserver<Programme> observer) {
    Programme given = request.getProgramme();
    Optional<TimeZoneRecount> recount =
        transactions.read(
            transaction ->
                new ProgrammeEditor(transaction).prepare(given, request.getUpdateMask()));
    change(
        observer,
        transaction ->
            new ProgrammeEditor(transaction).update(given, request.getUpdateMask(), recount));
  }

  @Override
  public void getAward(GetAwardRequest request, StreamObserver<Award> observer) {
    read(observer, transaction -> new AwardTable(transaction).get(request.getName()));
  }

  @Override
  public void listAwards(ListAwardsRequest request, StreamObserver<ListAwardsResponse> observer) {
    Pages.Page<Award> page =
        transactions.read(transaction -> new AwardTable(transaction).page(request));
    Replies.reply(
        observer,
        ListAwardsResponse.newBuilder()
            .addAllAwards(page.items())
            .setNextPageToken(page.nextToken())
            .build());
  }

  @Override
  public void createAward(CreateAwardRequest request, StreamObserver<Award> observer) {
    change(observer, transaction -> new AwardEditor(transaction).create(request.getAward()));
  }

  @Override
  public void updateAward(UpdateAwardRequest request, StreamObserver<Award> observer) {
    change(
        observer,
        transaction ->
            new AwardEditor(transaction).update(request.getAward(), request.getUpdateMask()));
  }

  @Override
  public void amendAward(AmendAwardRequest request, StreamObserver<Award> observer) {
    change(observer, transaction -> new AwardEditor(transaction).amend(request));
  }

  @Override
  public void deleteAward(DeleteAwardRequest request, StreamObserver<Empty> observer) {
    change(observer, transaction -> new AwardEditor(transaction).delete(request.getName()));
  }

  @Override
  public void importAwards(
      ImportAwardsRequest request, StreamObserver<ImportAwardsResponse> observer) {
    Ranges.atMost("awards", request.getAwardsCount(), AwardImport.MAX_AWARDS);
    Replies.reply(
        observer,
        transactions.change(
            request.getValidateOnly(), transaction -> new AwardImport(transaction, request).run()));
  }

  @Override
  public void getAwardProgress(
      GetAwardProgressRequest request, StreamObserver<AwardProgress> observer) {
    read(
        observer,
        transaction ->
            new ProgressReport(transaction, true)
                .of(List.of(new AwardTable(transaction).get(request.getName())))
                .getFirst());
  }

  @Override
  public void listAwardProgress(
      ListAwardsRequest request, StreamObserver<ListAwardProgressResponse> observer) {
    read(
        observer,
        transaction -> {
          Pages.Page<Award> page = new AwardTable(transaction).page(request);
          return ListAwardProgressResponse.newBuilder()
              .addAllAwards(new ProgressReport(transaction, false).of(page.items()))
              .setNextPageToken(page.nextToken())
              .build();
        });
  }

  @Override
  public void createRefund(CreateRefundRequest request, StreamObserver<Refund> observer) {
    change(
        observer,
        transaction ->
            new Refunds(transaction)
                .make(request.getRefund(), request.getTaskIdsList(), request.getRequestId()));
  }

  @Override
  public void listQuotas(ListQuotasRequest request, StreamObserver<ListQuotasResponse> observer) {
    List<String> wanted = AccountFields.filter("accounts", request.getAccountsList());
    read(
        observer,
        transaction ->
            ListQuotasResponse.newBuilder()
                .addAllQuotas(
                    Quotas.on(
                            transaction.dateOrToday("date", request.getDate()),
                            new AwardTable(transaction)
                                .of(Visibility.of(transaction).among(wanted, "quotas")),
                            List.of())
                        .inForce()
                        .values())
                .build());
  }

  @Override
  public void exportQuotas(ExportQuotasRequest request, StreamObserver<HttpBody> observer) {
    read(
        observer,
        transaction ->
            new QuotaExports(quotas(transaction, request.getDate()))
                .export(request.getFormat(), request.getFileSystem()));
  }

  private static Quotas quotas(Transaction transaction, String date) {
    AwardTable awards = new AwardTable(transaction);
    return Quotas.on(transaction.dateOrToday("date", date), awards.all(), awards.pastQuotas());
  }

  private <A> void read(StreamObserver<A> observer, Function<Transaction, A> work) {
    Replies.reply(observer, transactions.read(work));
  }

  private <A> void change(StreamObserver<A> observer, Function<Transaction, A> work) {
    Replies.reply(observer, transactions.change(work));
  }
}
