package dev.allot.scheduler.links.directory;

import dev.allot.platform.errors.SettingException;
import java.net.URI;
import java.time.Duration;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The settings under {@code allot.directory}.
 *
 * @param url an LDAP server. Without one, the users and groups of the scheduler's machine are used
 * @param base under which users and groups are sought
 * @param caFile the certificates that sign the server's, if the JVM does not trust it
 * @param accounts the groups whose whole names match this get an account of that name
 * @param parent the account under which those are made
 * @param maxRemoved the share of the followed members above which removals are held back
 */
@ConfigurationProperties(prefix = "allot.directory", ignoreUnknownFields = false)
public record DirectorySettings(
    @Nullable URI url,
    @DefaultValue("") String base,
    @DefaultValue("") String bindDn,
    @DefaultValue("") String password,
    @DefaultValue("") String caFile,
    @DefaultValue("(|(objectClass=posixAccount)(objectClass=inetOrgPerson)(objectClass=user))")
        String userFilter,
    @DefaultValue(
            "(|(objectClass=posixGroup)(objectClass=groupOfNames)(objectClass=groupOfUniqueNames)(objectClass=group))")
        String groupFilter,
    @DefaultValue("uid") String userAttribute,
    @Nullable Pattern accounts,
    @DefaultValue("root") String parent,
    @DefaultValue("5m") Duration interval,
    @DefaultValue("0.2") double maxRemoved) {
  public DirectorySettings {
    if (url != null
        && (url.getHost() == null
            || !Set.of("ldap", "ldaps").contains(String.valueOf(url.getScheme()))
            || base.isEmpty())) {
      throw new SettingException(
          "LDAP needs an address in allot.directory.url, and allot.directory.base.",
          "Write them like ldaps://ldap.example.org and dc=example,dc=org.");
    }
    if (url == null && !(base + bindDn + password + caFile).isEmpty()) {
      throw new SettingException(
          "The settings for LDAP have no effect without allot.directory.url.", "Give that too.");
    }
    if (bindDn.isEmpty() != password.isEmpty()) {
      throw new SettingException(
          "allot.directory.bind-dn and allot.directory.password go together.",
          "Give both, or neither.");
    }
    if (interval.toSeconds() < 1 || !(maxRemoved >= 0 && maxRemoved <= 1)) {
      throw new SettingException(
          "allot.directory.interval or allot.directory.max-removed is out of range.",
          "Give at least 1s, and a share from 0 to 1.");
    }
  }

  /** Leaves out the password. */
  @Override
  public String toString() {
    return "DirectorySettings[url=" + url + "]";
  }
}
