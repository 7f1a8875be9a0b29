package dev.allot.accounting.awards;

import com.google.api.HttpBody;
import com.google.protobuf.Empty;
import dev.allot.accounting.accounts.AccountFields;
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
  private final Transactions books;

  AwardEndpoint(Transactions books) {
    this.books = books;
  }

  @Override
  public void getProgramme(GetProgrammeRequest request, StreamObserver<Programme> observer) {
    read(observer, sitting -> sitting.rules().filled());
  }

  @Override
  public void updateProgramme(UpdateProgrammeRequest request, StreamObserver<Programme> observer) {
    Programme given = request.getProgramme();
    Optional<TimeZoneRecount> recount =
        books.read(sitting -> new ProgrammeEditor(sitting).prepare(given, request.getUpdateMask()));
    change(
        observer,
        sitting -> new ProgrammeEditor(sitting).update(given, request.getUpdateMask(), recount));
  }

  @Override
  public void getAward(GetAwardRequest request, StreamObserver<Award> observer) {
    read(observer, sitting -> new AwardTable(sitting).get(request.getName()));
  }

  @Override
  public void listAwards(ListAwardsRequest request, StreamObserver<ListAwardsResponse> observer) {
    Pages.Page<Award> page = books.read(sitting -> new AwardTable(sitting).page(request));
    Replies.reply(
        observer,
        ListAwardsResponse.newBuilder()
            .addAllAwards(page.items())
            .setNextPageToken(page.nextToken())
            .build());
  }

  @Override
  public void createAward(CreateAwardRequest request, StreamObserver<Award> observer) {
    change(observer, sitting -> new AwardEditor(sitting).create(request.getAward()));
  }

  @Override
  public void updateAward(UpdateAwardRequest request, StreamObserver<Award> observer) {
    change(
        observer,
        sitting -> new AwardEditor(sitting).update(request.getAward(), request.getUpdateMask()));
  }

  @Override
  public void amendAward(AmendAwardRequest request, StreamObserver<Award> observer) {
    change(observer, sitting -> new AwardEditor(sitting).amend(request));
  }

  @Override
  public void deleteAward(DeleteAwardRequest request, StreamObserver<Empty> observer) {
    change(observer, sitting -> new AwardEditor(sitting).delete(request.getName()));
  }

  @Override
  public void importAwards(
      ImportAwardsRequest request, StreamObserver<ImportAwardsResponse> observer) {
    Ranges.atMost("awards", request.getAwardsCount(), AwardImport.MAX_AWARDS);
    Replies.reply(
        observer,
        books.change(
            request.getValidateOnly(), sitting -> new AwardImport(sitting, request).run()));
  }

  @Override
  public void getAwardProgress(
      GetAwardProgressRequest request, StreamObserver<AwardProgress> observer) {
    read(
        observer,
        sitting ->
            new ProgressReport(sitting, true)
                .of(List.of(new AwardTable(sitting).get(request.getName())))
                .getFirst());
  }

  @Override
  public void listAwardProgress(
      ListAwardsRequest request, StreamObserver<ListAwardProgressResponse> observer) {
    read(
        observer,
        sitting -> {
          Pages.Page<Award> page = new AwardTable(sitting).page(request);
          return ListAwardProgressResponse.newBuilder()
              .addAllAwards(new ProgressReport(sitting, false).of(page.items()))
              .setNextPageToken(page.nextToken())
              .build();
        });
  }

  @Override
  public void createRefund(CreateRefundRequest request, StreamObserver<Refund> observer) {
    change(
        observer,
        sitting ->
            new Refunds(sitting)
                .make(request.getRefund(), request.getTaskIdsList(), request.getRequestId()));
  }

  @Override
  public void listQuotas(ListQuotasRequest request, StreamObserver<ListQuotasResponse> observer) {
    List<String> wanted = AccountFields.filter("accounts", request.getAccountsList());
    read(
        observer,
        sitting ->
            ListQuotasResponse.newBuilder()
                .addAllQuotas(
                    Quotas.on(
                            sitting.dateOrToday("date", request.getDate()),
                            new AwardTable(sitting)
                                .of(Visibility.of(sitting).among(wanted, "quotas")),
                            List.of())
                        .inForce()
                        .values())
                .build());
  }

  @Override
  public void exportQuotas(ExportQuotasRequest request, StreamObserver<HttpBody> observer) {
    read(
        observer,
        sitting ->
            new QuotaExports(quotas(sitting, request.getDate()))
                .export(request.getFormat(), request.getFileSystem()));
  }

  private static Quotas quotas(Transaction sitting, String date) {
    AwardTable awards = new AwardTable(sitting);
    return Quotas.on(sitting.dateOrToday("date", date), awards.all(), awards.formerHoldings());
  }

  private <A> void read(StreamObserver<A> observer, Function<Transaction, A> work) {
    Replies.reply(observer, books.read(work));
  }

  private <A> void change(StreamObserver<A> observer, Function<Transaction, A> work) {
    Replies.reply(observer, books.change(work));
  }
}
