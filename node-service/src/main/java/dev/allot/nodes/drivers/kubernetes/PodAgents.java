package dev.allot.nodes.drivers.kubernetes;

import com.google.protobuf.util.Durations;
import dev.allot.api.internal.v1.AttachRequest;
import dev.allot.api.internal.v1.AttachResponse;
import dev.allot.api.internal.v1.Run;
import dev.allot.api.internal.v1.RunId;
import dev.allot.api.internal.v1.RunReport;
import dev.allot.api.internal.v1.Welcome;
import dev.allot.nodes.spi.streams.StreamReceiver;
import dev.allot.nodes.spi.streams.StreamSender;
import dev.allot.platform.errors.ApiErrors;
import io.grpc.StatusRuntimeException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The streams of the agents in one run's pods, by rank. Any thread may call it, and no call waits.
 */
final class PodAgents {
  private static final Duration HEARTBEAT = Duration.ofMinutes(1);

  private final RunId id;
  private final long epoch;
  private final Supplier<String> authorities;
  private final Runnable wake;
  private final Map<Integer, Session> sessions = new ConcurrentHashMap<>();
  private final Map<Integer, RunReport> reports = new ConcurrentHashMap<>();

  PodAgents(RunId id, long epoch, Supplier<String> authorities, Runnable wake) {
    this.id = id;
    this.epoch = epoch;
    this.authorities = authorities;
    this.wake = wake;
  }

  /** A pod has one stream, so a new one closes the one before. */
  StreamReceiver<AttachRequest> open(int rank, StreamSender<AttachResponse> link) {
    Session session = new Session(rank, link);
    Optional.ofNullable(sessions.put(rank, session))
        .ifPresent(
            old -> old.link.close(ApiErrors.unavailable("A newer stream has replaced this one.")));
    session.welcome();
    wake.run();
    return session;
  }

  boolean isAttached(int rank) {
    return sessions.containsKey(rank);
  }

  RunReport report(int rank) {
    return reports.getOrDefault(rank, RunReport.getDefaultInstance());
  }

  /** Sends an order unless the present stream has had it. */
  void order(int rank, Run order, List<String> hosts) {
    Session session = sessions.get(rank);
    if (session != null && !order.equals(session.ordered)) {
      session.ordered = order;
      session.send(
          AttachResponse.newBuilder()
              .setPut(
                  order.hasLaunch()
                      ? order.toBuilder()
                          .setLaunch(order.getLaunch().toBuilder().addAllHosts(hosts))
                          .build()
                      : order));
    }
  }

  /** It is lost if the pod has no stream. */
  void send(int rank, AttachResponse.Builder message) {
    Optional.ofNullable(sessions.get(rank)).ifPresent(session -> session.send(message));
  }

  void close() {
    sessions
        .values()
        .forEach(session -> session.link.close(ApiErrors.notFound("The run is over.")));
  }

  private final class Session implements StreamReceiver<AttachRequest> {
    final int rank;
    final StreamSender<AttachResponse> link;
    volatile @Nullable Run ordered;
    private @Nullable String trusted;

    Session(int rank, StreamSender<AttachResponse> link) {
      this.rank = rank;
      this.link = link;
    }

    @Override
    public void onMessage(AttachRequest message) {
      welcome();
      try {
        Stream.concat(Stream.of(message.getReport()), message.getHello().getRunsList().stream())
            .filter(report -> report.getId().equals(id))
            .limit(1)
            .map(OwnersReports::harmless)
            .forEach(
                report -> {
                  if (!report(rank).hasEnd() && !report.equals(reports.put(rank, report))) {
                    wake.run();
                  }
                });
      } catch (StatusRuntimeException refusal) {
        onClosed();
        link.close(refusal);
      }
    }

    @Override
    public void onClosed() {
      sessions.remove(rank, this);
    }

    void welcome() {
      String present = authorities.get();
      if (!present.equals(trusted)) {
        trusted = present;
        send(
            AttachResponse.newBuilder()
                .setWelcome(
                    Welcome.newBuilder()
                        .setHeartbeatInterval(Durations.fromSeconds(HEARTBEAT.toSeconds()))
                        .setAuthorities(present)));
      }
    }

    synchronized void send(AttachResponse.Builder message) {
      link.send(message.setNodeEpoch(epoch).build());
    }
  }
}
