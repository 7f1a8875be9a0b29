package dev.allot.scheduler.auth.oidc;

import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.source.JWKSource;
import com.nimbusds.jose.jwk.source.JWKSourceBuilder;
import com.nimbusds.jose.proc.SecurityContext;
import com.nimbusds.jose.util.DefaultResourceRetriever;
import com.nimbusds.jose.util.JSONObjectUtils;
import com.nimbusds.jose.util.Resource;
import com.nimbusds.jose.util.ResourceRetriever;
import java.io.IOException;
import java.net.MalformedURLException;
import java.net.URI;
import java.net.URL;
import java.text.ParseException;
import java.time.Duration;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Fetches the provider's keys when a token first needs them, and never at start-up. */
final class ProviderKeys implements ResourceRetriever {
  static final Duration FRESH = Duration.ofMinutes(5);

  private static final Logger LOG = LoggerFactory.getLogger(ProviderKeys.class);
  private static final Duration LONGEST_OUTAGE = Duration.ofDays(1);
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(10);
  private static final int TIMEOUT_MILLIS = 2000;
  private static final int MAX_BYTES = 1 << 20;

  private final OidcSettings settings;
  private final ResourceRetriever http =
      new DefaultResourceRetriever(TIMEOUT_MILLIS, TIMEOUT_MILLIS, MAX_BYTES);
  private volatile boolean failing;

  ProviderKeys(OidcSettings settings) {
    this.settings = settings;
  }

  /** It asks the provider at most twice in each interval, whatever keys tokens name. */
  JWKSource<SecurityContext> source(Duration interval) {
    String address =
        settings.jwksUrl().isEmpty()
            ? settings.issuer().replaceFirst("/$", "") + "/.well-known/openid-configuration"
            : settings.jwksUrl();
    try {
      return JWKSourceBuilder.create(URI.create(address).toURL(), this)
          .cache(FRESH.toMillis(), LONGEST_WAIT.toMillis())
          .refreshAheadCache(false)
          .rateLimited(interval.toMillis())
          .outageTolerant(LONGEST_OUTAGE.toMillis())
          .build();
    } catch (MalformedURLException e) {
      throw new IllegalArgumentException(e);
    }
  }

  /** Whether the last attempt failed, so that the keys at hand may lack a new one. */
  boolean isFailing() {
    return failing;
  }

  @Override
  public Resource retrieveResource(URL url) throws IOException {
    try {
      Resource keys = http.retrieveResource(settings.jwksUrl().isEmpty() ? discover(url) : url);
      JWKSet.parse(keys.getContent());
      if (failing) {
        LOG.info("The identity provider's keys are read again");
      }
      failing = false;
      return keys;
    } catch (IOException | ParseException failure) {
      if (!failing) {
        LOG.warn(
            "The identity provider's keys cannot be read from {}: {}", url, failure.toString());
      }
      failing = true;
      throw new IOException(failure);
    }
  }

  private URL discover(URL url) throws IOException, ParseException {
    Map<String, Object> document = JSONObjectUtils.parse(http.retrieveResource(url).getContent());
    if (!settings.issuer().equals(document.get("issuer"))) {
      throw new IOException(
          "it names the issuer "
              + document.get("issuer")
              + ", which allot.oidc.issuer must match exactly");
    }
    if (document.get("jwks_uri") instanceof String keys && OidcSettings.isSafe(keys)) {
      return URI.create(keys).toURL();
    }
    throw new IOException("it gives no HTTPS address as jwks_uri");
  }
}
