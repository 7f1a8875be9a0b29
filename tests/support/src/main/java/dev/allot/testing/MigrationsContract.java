package dev.allot.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;

/**
 * What every service's migrations must allow: in a rolling upgrade, two versions share one schema.
 */
public abstract class MigrationsContract {
  private final String schema;

  protected MigrationsContract(String schema) {
    this.schema = schema;
  }

  @Test
  void replicasMigrateTogetherAndTheOlderOneStillStarts(@TempDir Path next) throws Exception {
    String url = TestDatabases.create();
    String present = "classpath:db/" + schema;
    Files.writeString(next.resolve("V999__next.sql"), "CREATE TABLE added (id int)");
    Function<List<String>, Integer> migrate =
        places ->
            Flyway.configure()
                .dataSource(url, null, null)
                .schemas(schema)
                .locations(places.toArray(String[]::new))
                .load()
                .migrate()
                .migrationsExecuted;
    assertThat(migrate.apply(List.of(present))).isPositive();
    assertThat(
            Stream.generate(
                    () ->
                        CompletableFuture.supplyAsync(
                            () -> migrate.apply(List.of(present, "filesystem:" + next)),
                            Thread::startVirtualThread))
                .limit(2)
                .toList())
        .map(CompletableFuture::join)
        .containsExactlyInAnyOrder(0, 1);
    assertThat(migrate.apply(List.of(present))).isZero();
  }

  @Test
  void migrationsOnlyAdd() throws IOException {
    assertThat(
            new PathMatchingResourcePatternResolver().getResources("classpath:db/" + schema + "/*"))
        .isNotEmpty()
        .allSatisfy(
            file ->
                assertThat(file.getContentAsString(UTF_8))
                    .as(file.getFilename())
                    .doesNotContainPattern("(?i)\\bDROP (TABLE|COLUMN)|\\bRENAME |ALTER COLUMN"));
  }
}
