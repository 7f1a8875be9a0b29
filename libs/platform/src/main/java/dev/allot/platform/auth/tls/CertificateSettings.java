package dev.allot.platform.auth.tls;

import dev.allot.platform.errors.SettingException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;

/**
 * The settings under {@code allot.certificates}.
 *
 * @param authorityKey the authority's private key, if it is not {@code ca.key} beside {@code
 *     ca.crt}
 * @param publicFolder the site's own {@code tls.crt} and {@code tls.key} for the scheduler's ports
 * @param lifetime of the certificates that a service signs
 */
@ConfigurationProperties(prefix = "allot.certificates", ignoreUnknownFields = false)
public record CertificateSettings(
    @Nullable String authorityKey, @Nullable String publicFolder, @Nullable Duration lifetime) {
  private static final Duration USUAL_LIFETIME = Duration.ofDays(90);

  public CertificateSettings {
    if (lifetime != null && (lifetime.toSeconds() < 5 || lifetime.toDays() > 3650)) {
      throw new SettingException(
          "allot.certificates.lifetime is out of range.", "Give 5s to 3650d, such as 90d.");
    }
  }

  Duration lifetimeOrUsual() {
    return lifetime == null ? USUAL_LIFETIME : lifetime;
  }

  boolean areGiven() {
    return authorityKey != null || publicFolder != null || lifetime != null;
  }
}
