package dev.allot.scheduler.mapping;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.BiMap;
import com.google.common.collect.ImmutableBiMap;
import dev.allot.engine.model.jobs.Dependencies;
import dev.allot.engine.model.jobs.IndexSet;
import dev.allot.mapping.SlurmNotation;
import dev.allot.platform.limits.CallMemory;
import dev.allot.slurm.values.DependencySpec;
import java.util.stream.Collectors;

/** Converts dependencies to and from Slurm's notation. */
public final class DependencyMessages {
  private static final BiMap<DependencySpec.Type, Dependencies.Kind> KINDS =
      ImmutableBiMap.of(
          DependencySpec.Type.AFTER, Dependencies.Kind.AFTER,
          DependencySpec.Type.AFTEROK, Dependencies.Kind.AFTER_OK,
          DependencySpec.Type.AFTERNOTOK, Dependencies.Kind.AFTER_NOT_OK,
          DependencySpec.Type.AFTERANY, Dependencies.Kind.AFTER_ANY,
          DependencySpec.Type.AFTERCORR, Dependencies.Kind.AFTER_CORRESPONDING,
          DependencySpec.Type.SINGLETON, Dependencies.Kind.SINGLETON);

  /** As asked for, as settled, and as stored. */
  private static final int HEAP_PER_TERM = 256;

  private DependencyMessages() {}

  public static Dependencies read(String field, String text, boolean cancelIfNever) {
    DependencySpec spec = SlurmNotation.read(field, () -> DependencySpec.parse(text));
    if (spec.terms().isEmpty()) {
      return Dependencies.NONE;
    }
    CallMemory.expanded((long) HEAP_PER_TERM * spec.terms().size());
    return new Dependencies(
        spec.terms().stream().map(DependencyMessages::term).toList(), spec.any(), cancelIfNever);
  }

  static String text(Dependencies dependencies) {
    return new DependencySpec(
            dependencies.terms().stream().map(DependencyMessages::term).toList(),
            dependencies.any())
        .format();
  }

  static String unmet(Dependencies dependencies) {
    return dependencies.terms().stream()
        .filter(term -> term.verdict().status() != Dependencies.Status.MET)
        .map(term -> term(term) + (term.isOpen() ? "(unfulfilled)" : "(failed)"))
        .collect(Collectors.joining(dependencies.any() ? "?" : ","));
  }

  private static Dependencies.Term term(DependencySpec.Term term) {
    return Dependencies.Term.open(
        requireNonNull(KINDS.get(term.type())),
        term.job(),
        term.task() == DependencySpec.WHOLE ? IndexSet.NONE : term.task(),
        term.minutes() * 60L);
  }

  private static DependencySpec.Term term(Dependencies.Term term) {
    return new DependencySpec.Term(
        requireNonNull(KINDS.inverse().get(term.kind())),
        term.jobId(),
        term.index() == IndexSet.NONE ? DependencySpec.WHOLE : term.index(),
        (int) (term.delaySeconds() / 60));
  }
}
