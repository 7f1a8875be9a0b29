package dev.allot.platform.auth.tls;

import io.grpc.ChannelCredentials;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannelBuilder;
import io.grpc.TlsChannelCredentials;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import javax.net.ssl.TrustManager;

/** Opens channels to other services, with mutual TLS if that is on and in plain text otherwise. */
public final class Tls {
  /** The name that a replica asks for, to be shown the cluster's certificate and not the site's. */
  static final String REPLICA = "replica.allot.invalid";

  private static final int KEEPALIVE_SECONDS = 10;
  private static final int PING_SECONDS = 5;
  private static final int MAX_MESSAGE_BYTES = 32 << 20;

  private final Optional<Certificates> certificates;

  public Tls(Optional<Certificates> certificates) {
    this.certificates = certificates;
  }

  /** Empty without TLS. */
  public Optional<Certificates> certificates() {
    return certificates;
  }

  /** What clients of the scheduler must trust besides their system's authorities, in PEM. */
  public String publicAuthorities() {
    return certificates.map(Certificates::publicAuthorities).orElse("");
  }

  /** The address is HOST:PORT, and the server's certificate must name the host. */
  public ManagedChannelBuilder<?> dial(String address) {
    return dial(address, own -> own.services);
  }

  /** A replica is known by its address, which its certificate need not name. */
  public ManagedChannelBuilder<?> dialReplica(String address) {
    ManagedChannelBuilder<?> builder = dial(address, own -> own.replicas);
    return certificates.isPresent() ? builder.overrideAuthority(REPLICA) : builder;
  }

  private ManagedChannelBuilder<?> dial(
      String address, Function<Certificates, TrustManager> trust) {
    ChannelCredentials credentials =
        certificates
            .map(
                own ->
                    TlsChannelCredentials.newBuilder()
                        .keyManager(own.ownKeys)
                        .trustManager(trust.apply(own))
                        .build())
            .orElseGet(InsecureChannelCredentials::create);
    return Grpc.newChannelBuilder("dns:///" + address, credentials)
        .disableServiceConfigLookUp()
        .keepAliveTime(KEEPALIVE_SECONDS, TimeUnit.SECONDS)
        .keepAliveTimeout(PING_SECONDS, TimeUnit.SECONDS)
        .maxInboundMessageSize(MAX_MESSAGE_BYTES);
  }
}
