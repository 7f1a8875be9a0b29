package dev.allot.e2e;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.time.Instant;
import java.time.InstantSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The table of modules in docs/architecture.md, and the rule that cores are deterministic. */
class ArchitectureTest {
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .importPackages("dev.allot");

  @ParameterizedTest
  @CsvSource({
    "api, api",
    "engine, engine",
    "scheduler, api engine slurm platform",
    "accounting, api engine platform sheets",
    "nodes, api slurm platform",
    "platform, api",
    "agent, api slurm",
    "slurm, api",
    "sheets, api",
    "simulator, api engine slurm sheets",
    "cli, api slurm sheets",
    "controller, api slurm cli"
  })
  void aModuleUsesOnlyThoseInItsRow(String module, String allowed) {
    String others = "dev\\.allot\\.(?!(" + module + "|" + allowed.replace(' ', '|') + ")\\.).*";
    noClasses()
        .that()
        .resideInAPackage("dev.allot." + module + "..")
        .should()
        .dependOnClassesThat()
        .haveNameMatching(others)
        .check(PRODUCT);
  }

  @Test
  void theEngineUsesOnlyTheJdk() {
    classes()
        .that()
        .resideInAPackage("dev.allot.engine..")
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage("dev.allot.engine..", "java..", "org.jspecify..")
        .check(PRODUCT);
  }

  @Test
  void springStaysInTheServices() {
    noClasses()
        .that()
        .resideInAnyPackage(
            "dev.allot.api..", "dev.allot.agent..", "dev.allot.slurm..", "dev.allot.cli..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("org.springframework..")
        .check(PRODUCT);
  }

  @ParameterizedTest
  @ValueSource(strings = {"engine", "scheduler.commit", "agent.core", "nodes.core"})
  void aCoreHasNoClockThreadsOrFiles(String core) {
    noClasses()
        .that()
        .resideInAPackage("dev.allot." + core + "..")
        .should()
        .dependOnClassesThat()
        .haveNameMatching(
            "java\\.(lang\\.Thread|time\\.Clock|util\\.concurrent\\.\\w*(Executor|Thread)\\w*|(nio\\.file|net|sql)\\..*)")
        .orShould()
        .callMethod(System.class, "currentTimeMillis")
        .orShould()
        .callMethod(System.class, "nanoTime")
        .orShould()
        .callMethod(InstantSource.class, "system")
        .orShould()
        .callMethod(Instant.class, "now")
        .check(PRODUCT);
  }
}
