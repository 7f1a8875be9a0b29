package dev.allot.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.allot.platform.errors.SettingException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DatabaseTest {
  @Test
  void readsTheUrlThatPsqlTakes() {
    assertThat(Database.ofUrl("postgresql://allot:p%40ss:word@db:5433/jobs?sslmode=require"))
        .isEqualTo(
            new Database("jdbc:postgresql://db:5433/jobs?sslmode=require", "allot", "p@ss:word"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"mysql://u:secret@db/x", "postgresql://u:secret@ db/x", "secret"})
  void refusesOtherTextWithoutRepeatingIt(String url) {
    assertThatThrownBy(() -> Database.ofUrl(url))
        .isInstanceOf(SettingException.class)
        .hasMessageNotContaining("secret");
  }
}
