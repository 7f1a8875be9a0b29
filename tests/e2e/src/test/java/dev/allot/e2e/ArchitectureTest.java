package dev.allot.e2e;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.ClassFile;
import java.lang.classfile.constantpool.PoolEntry;
import java.lang.classfile.constantpool.StringEntry;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the rules of docs/architecture.md that can be read from the compiled classes. */
class ArchitectureTest {
  private static final String DRIVERS = "dev.allot.nodes.drivers";
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .importPackages("dev.allot");

  @ParameterizedTest
  @CsvSource({
    "api, api",
    "engine, engine",
    "scheduler, api engine mapping slurm platform gateway",
    "gateway, api platform",
    "postgres, platform",
    "accounting, api engine mapping platform slurm sheets",
    "mapping, api engine platform slurm",
    "kubernetes, kubernetes",
    "nodes, api slurm platform kubernetes",
    "platform, api",
    "agent, api slurm",
    "slurm, api",
    "sheets, api",
    "simulator, api engine mapping slurm sheets client",
    "client, api slurm",
    "cli, api slurm sheets client",
    "controller, api slurm client kubernetes"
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

  /**
   * Neither between single packages, nor between the top-level packages of a module with all that
   * is below each.
   */
  @ParameterizedTest
  @ValueSource(strings = {"dev.allot.(**)", "dev.allot.(*).(*).."})
  void packagesHaveNoCycle(String parts) {
    slices().matching(parts).should().beFreeOfCycles().check(PRODUCT);
  }

  @Test
  void onlyItsOwnPackageUsesADriver() {
    noClasses()
        .that()
        .resideOutsideOfPackage(DRIVERS + "..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage(DRIVERS + "..")
        .check(PRODUCT);
    slices().matching(DRIVERS + ".(*)..").should().notDependOnEachOther().check(PRODUCT);
  }

  /** A kind's name is a string constant, which ArchUnit does not see. */
  @Test
  void onlyItsOwnDriverNamesAKindOfBackend() throws IOException {
    List<String> naming = new ArrayList<>();
    for (JavaClass type :
        PRODUCT.that(
            resideInAnyPackage(
                "dev.allot.engine..",
                "dev.allot.scheduler..",
                "dev.allot.mapping..",
                "dev.allot.nodes..",
                "dev.allot.slurm..",
                "dev.allot.gateway..",
                "dev.allot.platform.."))) {
      try (InputStream bytes = type.getSource().orElseThrow().getUri().toURL().openStream()) {
        for (PoolEntry entry : ClassFile.of().parse(bytes.readAllBytes()).constantPool()) {
          if (entry instanceof StringEntry text
              && text.stringValue().matches("(agent|kubernetes|manager|pods)(:\\S*)?")) {
            naming.add(
                type.getPackageName().replace(DRIVERS + ".", "")
                    + " "
                    + text.stringValue().replaceAll(":.*", ""));
          }
        }
      }
    }

    assertThat(naming)
        .containsOnly(
            "agents agent", "kubernetes kubernetes", "kubernetes pods", "managers manager");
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
            "dev.allot.api..",
            "dev.allot.agent..",
            "dev.allot.slurm..",
            "dev.allot.client..",
            "dev.allot.cli..")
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
