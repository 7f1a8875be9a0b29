package dev.allot.scheduler.api.policy;

import com.google.protobuf.Empty;
import com.google.protobuf.util.Timestamps;
import dev.allot.api.internal.v1.StoredPolicy;
import dev.allot.api.v1.CreateReservationRequest;
import dev.allot.api.v1.DeleteReservationRequest;
import dev.allot.api.v1.GetReservationRequest;
import dev.allot.api.v1.ListReservationsRequest;
import dev.allot.api.v1.ListReservationsResponse;
import dev.allot.api.v1.Reservation;
import dev.allot.api.v1.ReservationServiceGrpc;
import dev.allot.api.v1.UpdateReservationRequest;
import dev.allot.engine.model.policy.Policy;
import dev.allot.mapping.policy.GroupBook;
import dev.allot.mapping.policy.HostListBudget;
import dev.allot.mapping.policy.ReservationMessages;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.rpc.Replies;
import io.grpc.stub.StreamObserver;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import org.springframework.grpc.server.service.GrpcService;

/** The reservation methods of the public API. */
@GrpcService
class ReservationEndpoint extends ReservationServiceGrpc.ReservationServiceImplBase {
  private final PolicyEditor editor;
  private final InstantSource clock;
  private final PolicyListMethods<Reservation> catalogue;

  ReservationEndpoint(PolicyEditor editor, InstantSource clock) {
    this.editor = editor;
    this.clock = clock;
    this.catalogue =
        new PolicyListMethods<>(
            editor,
            "reservation",
            Reservation.class,
            StoredPolicy.RESERVATIONS_FIELD_NUMBER,
            (_, given) -> completed(given));
  }

  @Override
  public void getReservation(GetReservationRequest request, StreamObserver<Reservation> observer) {
    reply(observer, editor.present(), request.getName());
  }

  @Override
  public void listReservations(
      ListReservationsRequest request, StreamObserver<ListReservationsResponse> observer) {
    Policy policy = editor.present();
    List<Reservation> all = catalogue.list(policy).stream().map(one -> view(policy, one)).toList();
    Replies.reply(observer, ListReservationsResponse.newBuilder().addAllReservations(all).build());
  }

  @Override
  public void createReservation(
      CreateReservationRequest request, StreamObserver<Reservation> observer) {
    Reservation given = request.getReservation().toBuilder().clearNextStartTime().build();
    reply(observer, catalogue.create(given), given.getName());
  }

  @Override
  public void updateReservation(
      UpdateReservationRequest request, StreamObserver<Reservation> observer) {
    Reservation given = request.getReservation().toBuilder().clearNextStartTime().build();
    reply(
        observer,
        catalogue.update(given, request.getUpdateMask(), "next_start_time"),
        given.getName());
  }

  @Override
  public void deleteReservation(DeleteReservationRequest request, StreamObserver<Empty> observer) {
    catalogue.delete(request.getName());
    Replies.reply(observer, Empty.getDefaultInstance());
  }

  private void reply(StreamObserver<Reservation> observer, Policy policy, String name) {
    Replies.reply(observer, view(policy, catalogue.get(policy, name)));
  }

  private Reservation view(Policy policy, Reservation stored) {
    Reservation.Builder view = stored.toBuilder();
    policy
        .reservation(stored.getName())
        .flatMap(reservation -> reservation.endingAfter(clock.millis()))
        .ifPresent(span -> view.setNextStartTime(Timestamps.fromMillis(span.fromMillis())));
    return view.build();
  }

  /** Only the one being written must lie ahead: others may be over, and stay until deleted. */
  private Reservation completed(Reservation given) {
    long nowMillis = clock.millis();
    Reservation whole =
        given.hasStartTime()
            ? given
            : given.toBuilder().setStartTime(Timestamps.fromSeconds(nowMillis / 1000)).build();
    if (whole.hasChoice()) {
      whole = new ReservationNodes(editor.leader().snapshot(), whole, nowMillis).chosen();
    }
    if (ReservationMessages.read(whole, new HostListBudget(), new GroupBook(Map.of()))
        .endingAfter(nowMillis)
        .isEmpty()) {
      throw ApiErrors.invalid(
          "reservation.startTime",
          "the reservation would be over already. Give a later start or a longer duration, or delete it.");
    }
    return whole;
  }
}
