package dev.allot.cli.allot.access;

import dev.allot.api.v1.CredentialKind;
import dev.allot.api.v1.Identity;
import dev.allot.api.v1.Role;
import java.util.Locale;

/** Formats roles and credentials for people to read. */
final class IdentityText {
  private IdentityText() {}

  static String role(Role role) {
    return word(role.name());
  }

  static String kind(CredentialKind kind) {
    return word(kind.name());
  }

  static String credential(Identity caller) {
    return caller.getCredentialId().isEmpty()
        ? "-"
        : kind(caller.getCredentialKind()) + ":" + caller.getCredentialId();
  }

  private static String word(String name) {
    return name.substring(name.lastIndexOf('_') + 1).toLowerCase(Locale.ROOT);
  }
}
