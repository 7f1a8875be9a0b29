package dev.allot.scheduler.auth.oidc;

import dev.allot.platform.errors.SettingException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The settings under {@code allot.oidc}.
 *
 * @param issuer exactly the "iss" of the provider's tokens. OIDC is off without it
 * @param jwksUrl where its keys are; found by discovery when empty
 * @param audience what the "aud" of a token must include
 * @param userClaim the claim that names the user
 * @param userPattern what the whole claim must match; its one group is the Unix name
 * @param groupsClaim the claim that lists the user's groups; dots lead into objects
 */
@ConfigurationProperties(prefix = "allot.oidc", ignoreUnknownFields = false)
public record OidcSettings(
    @DefaultValue("") String issuer,
    @DefaultValue("") String jwksUrl,
    @DefaultValue("") String audience,
    @DefaultValue("") String userClaim,
    @DefaultValue(OidcSettings.WHOLE) String userPattern,
    @DefaultValue(OidcSettings.GROUPS) String groupsClaim,
    @DefaultValue Set<String> operatorGroups,
    @DefaultValue Set<String> staffGroups,
    @DefaultValue Set<String> administratorGroups) {
  private static final String WHOLE = "(.+)";
  private static final String GROUPS = "groups";

  public OidcSettings {
    if (issuer.isEmpty()) {
      if (!(jwksUrl + audience + userClaim).isEmpty()
          || !userPattern.equals(WHOLE)
          || !groupsClaim.equals(GROUPS)
          || !operatorGroups.isEmpty()
          || !staffGroups.isEmpty()
          || !administratorGroups.isEmpty()) {
        throw new SettingException(
            "The settings under allot.oidc have no effect without allot.oidc.issuer.",
            "Give that too.");
      }
    } else {
      if (!isSafe(issuer) || !(jwksUrl.isEmpty() || isSafe(jwksUrl))) {
        throw new SettingException(
            "allot.oidc.issuer and allot.oidc.jwks-url must be HTTPS addresses, except on loopback.",
            "Give one such as https://login.example.org/realms/hpc.");
      }
      if (audience.isEmpty()) {
        throw new SettingException(
            "Without allot.oidc.audience, tokens meant for any other service would be taken.",
            "Give the client id or audience that the provider has for Allot.");
      }
      if (userClaim.isEmpty()) {
        throw new SettingException(
            "allot.oidc.user-claim is not set.",
            "Name a claim that holds the Unix name, and that users cannot change themselves.");
      }
      if (groups(userPattern) != 1) {
        throw new SettingException(
            "allot.oidc.user-pattern is not a regular expression with one group.",
            "Write it like ([a-z0-9]+)@example[.]org.");
      }
    }
  }

  public boolean isOn() {
    return !issuer.isEmpty();
  }

  /** Whoever could change what is fetched from there could sign in as anyone. */
  static boolean isSafe(String address) {
    try {
      URI url = new URI(address);
      return url.getHost() != null
          && url.getUserInfo() == null
          && ("https".equals(url.getScheme())
              || ("http".equals(url.getScheme())
                  && Set.of("localhost", "127.0.0.1", "[::1]").contains(url.getHost())));
    } catch (URISyntaxException _) {
      return false;
    }
  }

  private static int groups(String pattern) {
    try {
      return Pattern.compile(pattern).matcher("").groupCount();
    } catch (PatternSyntaxException _) {
      return 0;
    }
  }
}
