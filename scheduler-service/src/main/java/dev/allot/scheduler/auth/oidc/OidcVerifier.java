package dev.allot.scheduler.auth.oidc;

import com.google.common.base.Splitter;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JOSEObjectType;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.KeySourceException;
import com.nimbusds.jose.proc.BadJOSEException;
import com.nimbusds.jose.proc.DefaultJOSEObjectTypeVerifier;
import com.nimbusds.jose.proc.JWSKeySelector;
import com.nimbusds.jose.proc.JWSVerificationKeySelector;
import com.nimbusds.jose.proc.SecurityContext;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import com.nimbusds.jwt.proc.BadJWTException;
import com.nimbusds.jwt.proc.DefaultJWTClaimsVerifier;
import com.nimbusds.jwt.proc.DefaultJWTProcessor;
import dev.allot.api.v1.CredentialKind;
import dev.allot.api.v1.Role;
import dev.allot.platform.auth.Caller;
import dev.allot.platform.auth.Credential;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.scheduler.store.AccessStore;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.security.Key;
import java.text.ParseException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Date;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns a token of the provider into its caller, who is a user, staff, an operator or an
 * administrator.
 */
public final class OidcVerifier {
  private static final int REMEMBERED_TOKENS = 10_000;
  private static final int MAX_ID = 255;

  /** Digits alone could be taken for a uid. */
  private static final Pattern UNIX_NAME = Pattern.compile("(?!\\d+$)\\w[\\w.@-]{0,127}");

  private final OidcSettings settings;
  private final InstantSource clock;
  private final Pattern userPattern;
  private final DefaultJWTProcessor<SecurityContext> processor = new DefaultJWTProcessor<>();

  /** For no longer than the keys, so that withdrawing a key ends its tokens. */
  private final Cache<String, Caller> verified =
      CacheBuilder.newBuilder()
          .maximumSize(REMEMBERED_TOKENS)
          .expireAfterWrite(ProviderKeys.FRESH)
          .build();

  public OidcVerifier(OidcSettings settings, InstantSource clock) {
    this(settings, clock, Duration.ofSeconds(5));
  }

  OidcVerifier(OidcSettings settings, InstantSource clock, Duration fetchInterval) {
    this.settings = settings;
    this.clock = clock;
    userPattern = Pattern.compile(settings.userPattern());
    Set<JWSAlgorithm> algorithms = new HashSet<>(JWSAlgorithm.Family.RSA);
    algorithms.addAll(List.of(JWSAlgorithm.ES256, JWSAlgorithm.ES384, JWSAlgorithm.ES512));
    ProviderKeys provider = new ProviderKeys(settings);
    JWSKeySelector<SecurityContext> selector =
        new JWSVerificationKeySelector<>(algorithms, provider.source(fetchInterval));
    processor.setJWSKeySelector(
        (header, context) -> {
          List<? extends Key> keys = selector.selectJWSKeys(header, context);
          if (keys.isEmpty()
              && algorithms.contains(header.getAlgorithm())
              && provider.isFailing()) {
            throw new KeySourceException("The key may be new");
          }
          return keys;
        });
    processor.setJWSTypeVerifier(
        new DefaultJOSEObjectTypeVerifier<>(
            JOSEObjectType.JWT,
            new JOSEObjectType("at+jwt"),
            new JOSEObjectType("application/at+jwt"),
            null));
    processor.setJWTClaimsSetVerifier(
        new DefaultJWTClaimsVerifier<>(
            settings.audience(),
            new JWTClaimsSet.Builder().issuer(settings.issuer()).build(),
            Set.of("sub", "exp", "iat")) {
          // The library's interface has this type.
          @SuppressWarnings("JavaUtilDate")
          @Override
          protected Date currentTime() {
            return Date.from(clock.instant());
          }
        });
  }

  /** Empty if the token does not claim to be the provider's. Throws if it does and is not good. */
  public Optional<Caller> recognize(String token) {
    Caller caller = verified.getIfPresent(token);
    if (caller == null) {
      SignedJWT parsed;
      try {
        parsed = SignedJWT.parse(token);
        if (!settings.issuer().equals(parsed.getJWTClaimsSet().getIssuer())) {
          return Optional.empty();
        }
      } catch (ParseException | RuntimeException _) {
        return Optional.empty();
      }
      caller = caller(claims(parsed));
      verified.put(token, caller);
    }
    if (!clock.instant().isBefore(caller.expires())) {
      throw refusal("it expired at " + caller.expires() + ". Get a new one.");
    }
    return Optional.of(caller);
  }

  private JWTClaimsSet claims(SignedJWT token) {
    try {
      return processor.process(token, null);
    } catch (KeySourceException _) {
      throw ApiErrors.unavailable(
          "The identity provider's keys cannot be read now, so the token cannot be checked. Try again shortly.");
    } catch (BadJWTException e) {
      throw refusal(
          e.getMessage() + ". Get a new one, for the audience " + settings.audience() + ".");
    } catch (BadJOSEException | JOSEException | RuntimeException _) {
      throw refusal("the provider did not sign it as an access or ID token. Get a new one.");
    }
  }

  private Caller caller(JWTClaimsSet claims) {
    String claim = settings.userClaim();
    if (!(claim(claims, claim) instanceof String value)) {
      throw refusal("it has no claim " + claim + ". Ask for the scope that gives it.");
    }
    if (claim.equals("email")
        && !String.valueOf(claims.getClaim("email_verified")).equals("true")) {
      throw refusal("its email address is not verified. Verify it with the provider.");
    }
    Matcher match = userPattern.matcher(value);
    String name = match.matches() ? match.group(1) : null;
    if (name == null || !UNIX_NAME.matcher(name).matches() || AccessStore.isRoot(name)) {
      throw refusal(
          "its %s, %s, maps to no user who may sign in. Ask an administrator."
              .formatted(claim, ApiErrors.quote(value)));
    }
    String id = claims.getSubject().replaceAll("\\p{Cntrl}", "?");
    return new Caller(
        name,
        role(claim(claims, settings.groupsClaim())),
        claims.getExpirationTime().toInstant(),
        new Credential(
            CredentialKind.CREDENTIAL_KIND_OIDC,
            id.substring(0, Math.min(id.length(), MAX_ID)),
            claims.getIssueTime().toInstant().toEpochMilli()));
  }

  private Role role(@Nullable Object claim) {
    List<?> groups = claim instanceof List<?> many ? many : Stream.ofNullable(claim).toList();
    if (settings.administratorGroups().stream().anyMatch(groups::contains)) {
      return Role.ROLE_ADMINISTRATOR;
    }
    if (settings.operatorGroups().stream().anyMatch(groups::contains)) {
      return Role.ROLE_OPERATOR;
    }
    return settings.staffGroups().stream().anyMatch(groups::contains)
        ? Role.ROLE_STAFF
        : Role.ROLE_USER;
  }

  /** A claim's own name may have dots, as a URL does, so that is tried before a path. */
  private static @Nullable Object claim(JWTClaimsSet claims, String name) {
    if (claims.getClaim(name) != null) {
      return claims.getClaim(name);
    }
    Object value = claims.getClaims();
    for (String step : Splitter.on('.').split(name)) {
      value = value instanceof Map<?, ?> object ? object.get(step) : null;
    }
    return value;
  }

  private static StatusRuntimeException refusal(String cause) {
    return Status.UNAUTHENTICATED
        .withDescription("The identity provider's token is refused: " + cause)
        .asRuntimeException();
  }
}
