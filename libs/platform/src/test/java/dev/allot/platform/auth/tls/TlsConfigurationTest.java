package dev.allot.platform.auth.tls;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.allot.platform.auth.AuthSettings;
import java.net.InetAddress;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.springframework.boot.context.properties.bind.Binder;

class TlsConfigurationTest {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
  private static final InetAddress ANY = InetAddress.ofLiteral("0.0.0.0");

  @Test
  void noPortIsOpenedBeyondLoopbackWithoutTlsUnlessAProxyHasIt() {
    assertThatThrownBy(() -> tls(false, ANY, LOOPBACK)).hasMessageContaining("without TLS");
    assertThatThrownBy(() -> tls(false, LOOPBACK, ANY)).hasMessageContaining("without TLS");
    assertThat(tls(true, ANY, ANY).certificates()).isEmpty();
    assertThat(tls(false, LOOPBACK, LOOPBACK).certificates()).isEmpty();
  }

  private static Tls tls(boolean proxy, InetAddress http, InetAddress grpc) {
    CertificateSettings none =
        new Binder().bindOrCreate("allot.certificates", CertificateSettings.class);
    return new TlsConfiguration()
        .tls(Optional.empty(), none, new AuthSettings(null, null, proxy), http, grpc);
  }
}
