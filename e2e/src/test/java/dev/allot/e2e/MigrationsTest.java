package dev.allot.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.e2e.rig.Product;
import dev.allot.e2e.rig.TestDatabases;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** During a rolling upgrade, two versions of a service share one schema. */
class MigrationsTest {
  @ParameterizedTest
  @CsvSource({
    "scheduler-service, scheduler",
    "node-service, nodes",
    "accounting-service, accounting"
  })
  void replicasMigrateTogetherAndTheOlderOneStillStarts(
      String module, String schema, @TempDir Path next) throws Exception {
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

    try (Stream<Path> files =
        Files.list(Product.ROOT.resolve(module + "/src/main/resources/db/" + schema))) {
      assertThat(files)
          .isNotEmpty()
          .allSatisfy(
              file ->
                  assertThat(file)
                      .content()
                      .doesNotContainPattern("(?i)\\bDROP (TABLE|COLUMN)|\\bRENAME |ALTER COLUMN"));
    }
  }
}
