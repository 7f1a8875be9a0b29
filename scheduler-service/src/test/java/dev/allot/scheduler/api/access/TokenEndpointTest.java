package dev.allot.scheduler.api.access;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.api.v1.CredentialKind;
import dev.allot.api.v1.Role;
import dev.allot.api.v1.Token;
import dev.allot.platform.auth.Caller;
import dev.allot.platform.auth.Credential;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class TokenEndpointTest {
  @Test
  void aVouchedUserCannotRevokeTheLoginNodesToken() {
    Token login = token("a", "login1", Role.ROLE_LOGIN);
    assertThat(TokenEndpoint.mayRevoke(vouched("bob"), login)).isFalse();
    assertThat(TokenEndpoint.mayRevoke(vouched("login1"), login)).isFalse();
    assertThat(TokenEndpoint.mayRevoke(vouched("bob"), token("b", "bob", Role.ROLE_USER))).isTrue();
  }

  @Test
  void anOperatorRevokesTheTokenInUseAndNoOtherOfThatRole() {
    Caller olga = caller("olga", Role.ROLE_OPERATOR, CredentialKind.CREDENTIAL_KIND_API);
    assertThat(TokenEndpoint.mayRevoke(olga, token("a", "olga", Role.ROLE_OPERATOR))).isTrue();
    assertThat(TokenEndpoint.mayRevoke(olga, token("b", "olga", Role.ROLE_OPERATOR))).isFalse();
  }

  private static Caller vouched(String name) {
    return caller(name, Role.ROLE_USER, CredentialKind.CREDENTIAL_KIND_VOUCHED);
  }

  private static Caller caller(String name, Role role, CredentialKind kind) {
    return new Caller(name, role, Instant.MAX, new Credential(kind, "a", 0));
  }

  private static Token token(String id, String subject, Role role) {
    return Token.newBuilder().setId(id).setSubject(subject).setRole(role).build();
  }
}
