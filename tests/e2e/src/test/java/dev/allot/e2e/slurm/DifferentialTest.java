package dev.allot.e2e.slurm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.e2e.rig.Product;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/**
 * The same lines of shell on Allot and on a real Slurm print the same, and end with the same
 * status.
 */
@Tag("slurm")
@Execution(ExecutionMode.SAME_THREAD)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class DifferentialTest {
  private static final Path PAGE = Product.ROOT.resolve("docs/reference/compatibility.md");
  private final Map<String, String> differences = Cases.differences();
  private final Set<String> compared = new HashSet<>();
  private TwoClusters clusters;

  @BeforeAll
  void start() throws IOException {
    clusters = new TwoClusters();
    compare(Cases.written("queue"));
  }

  @AfterAll
  void stop() throws IOException {
    clusters.close();
  }

  @Test
  @Order(1)
  void optionsAndVariablesOfListings() throws IOException {
    compare(Cases.written("listing"));
  }

  @Test
  @Order(2)
  void everyFieldOfTheManuals() throws IOException {
    compare(
        Stream.of("squeue", "sinfo", "sacct", "sprio")
            .flatMap(command -> Cases.fields(command).stream())
            .toList());
  }

  @Test
  @Order(3)
  void nothingInTheManualsIsSilentlyIgnored() throws IOException {
    ManualCoverage coverage = new ManualCoverage(clusters);
    String table = coverage.table();
    assertThat(coverage.faults()).as(table).isEmpty();
    assertThat(Files.readString(PAGE).contains(table))
        .as("The page must have:%n%s", table)
        .isTrue();
  }

  @Test
  @Order(4)
  void submissions() throws IOException {
    compare(Cases.written("sbatch"));
  }

  @Test
  @Order(5)
  void randomSizes() throws IOException {
    clusters.compare(List.of("clear_queue"));
    compare(Cases.sizes(1, 80));
  }

  @Test
  @Order(6)
  void changes() throws IOException {
    compare(Cases.written("changing"));
  }

  @Test
  @Order(7)
  void steps() throws IOException {
    clusters.compare(List.of("clear_queue"));
    compare(Cases.written("steps"));
  }

  @Test
  @Order(8)
  void limits() throws IOException {
    compare(Cases.written("limits"));
  }

  @Test
  @Order(9)
  void thePageExplainsEveryDifference() throws IOException {
    assertThat(compared).containsAll(differences.keySet());
    assertThat(Files.readString(PAGE)).contains(Set.copyOf(differences.values()));
  }

  private void compare(List<String> lines) throws IOException {
    compared.addAll(lines);
    List<String> surprises =
        clusters.compare(lines).stream()
            .filter(one -> !one.isWarnedOf())
            .filter(one -> one.agrees() == differences.containsKey(one.line()))
            .map(one -> one.agrees() ? "\nNo longer differs: " + one.line() : one.toString())
            .toList();
    assertThat(String.join("", surprises)).isEmpty();
  }
}
