package dev.allot.standalone.postgres;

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
