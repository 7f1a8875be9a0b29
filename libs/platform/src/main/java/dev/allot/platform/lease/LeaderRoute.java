package dev.allot.platform.lease;

import static dev.allot.platform.auth.tls.PeerInterceptor.FORWARDED;

import io.grpc.CallOptions;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Sends a standby's calls on to the leader, so that any replica may be called. */
public final class LeaderRoute implements ServerInterceptor, AutoCloseable {

  private record Way(String address, ManagedChannel channel) {}

  private final String ownAddress;
  private final Function<String, ManagedChannel> dial;
  private volatile @Nullable Way way;
  private volatile boolean leading;

  public LeaderRoute(String ownAddress, Function<String, ManagedChannel> dial) {
    this.ownAddress = ownAddress;
    this.dial = dial;
  }

  public String ownAddress() {
    return ownAddress;
  }

  /** Whether another replica is known to lead. */
  public boolean standsBy() {
    return way != null;
  }

  /** Whether a call to this replica gets to a leader. */
  public boolean knowsLeader() {
    return leading || way != null;
  }

  synchronized void update(boolean leads, Optional<String> other) {
    Way old = way;
    leading = leads;
    if (old != null && other.equals(Optional.of(old.address()))) {
      old.channel().resetConnectBackoff();
      return;
    }
    way = other.map(address -> new Way(address, dial.apply(address))).orElse(null);
    if (old != null) {
      // This also ends the streams to a leader that is frozen.
      old.channel().shutdownNow();
    }
  }

  @Override
  public <Q, A> ServerCall.Listener<Q> interceptCall(
      ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
    Way present = way;
    if (present == null
        || headers.containsKey(FORWARDED)
        || !call.getMethodDescriptor().getFullMethodName().startsWith("allot.")) {
      return next.startCall(call, headers);
    }
    headers.put(FORWARDED, "1");
    return new CallProxy<>(
            call, present.channel().newCall(call.getMethodDescriptor(), CallOptions.DEFAULT))
        .start(headers);
  }

  @Override
  public void close() {
    update(false, Optional.empty());
  }
}
