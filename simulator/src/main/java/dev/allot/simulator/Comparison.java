package dev.allot.simulator;

import dev.allot.simulator.replay.EstimateScorer;
import dev.allot.simulator.replay.Replay;
import dev.allot.simulator.replay.Scenario;
import dev.allot.simulator.report.ReplayMetrics;
import dev.allot.simulator.report.SummaryTable;
import dev.allot.simulator.shares.DeliveredShare;
import dev.allot.simulator.site.Scenarios;
import dev.allot.simulator.workload.ReplayException;
import dev.allot.simulator.workload.Workload;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SequencedMap;
import java.util.stream.Stream;

/**
 * The replays of one log under several policies, ready to be reported.
 *
 * @param facts the sentences that go above the tables
 * @param spreadName what the machines count as a job's spread; empty unless all count the same
 */
record Comparison(
    List<String> facts, List<ReplayMetrics> results, List<SummaryTable> tables, String spreadName) {
  /** Starts are estimated for one in so many of the jobs that wait, or for none if that is 0. */
  static Comparison run(Scenarios scenarios, int estimateEvery, PrintWriter err) {
    List<Scenarios.Prepared> all = scenarios.prepare();
    String machine = all.getFirst().scenario().machine().description();
    List<String> facts = facts(scenarios.workload(), machine);
    List<ReplayMetrics> results = new ArrayList<>();
    List<SummaryTable> byAccount = new ArrayList<>();
    List<ReplayMetrics> withAccounts = new ArrayList<>();
    SequencedMap<String, Replay.Result> outcomes = new LinkedHashMap<>();
    SequencedMap<String, EstimateScorer> estimates = new LinkedHashMap<>();
    for (Scenarios.Prepared one : all) {
      Scenario scenario = one.scenario();
      ProgressPrinter progress = new ProgressPrinter(err, one.label(), scenario.jobs().size());
      EstimateScorer estimated = new EstimateScorer(estimateEvery);
      Replay.Result result = Replay.run(scenario, estimated, progress);
      if (!scenario.machine().description().equals(machine)) {
        facts.add(one.label() + ": on " + scenario.machine().description() + ".");
      }
      Stream.concat(one.notes().stream(), result.unrun().sentences().stream())
          .forEach(note -> facts.add(one.label() + ": " + note));
      if (result.starts().isEmpty()) {
        throw new ReplayException("No job can be replayed. " + String.join("\n  ", facts));
      }
      progress.finish();
      int processors = scenario.machine().processors();
      estimates.put(one.label(), estimated);
      outcomes.put(one.label(), result);
      results.add(new ReplayMetrics(one.label(), result.starts(), processors));
      if (one.accounts().isPresent()) {
        Map<String, Double> targets = one.accounts().get().targets(result.shares(), processors);
        withAccounts.add(results.getLast());
        byAccount.add(
            DeliveredShare.table(
                one.label(), DeliveredShare.of(result.starts(), targets, processors)));
      }
    }

    List<String> spreads =
        all.stream().map(one -> one.scenario().machine().spreadName()).distinct().toList();
    String spreadName = spreads.size() == 1 ? spreads.getFirst() : "";
    List<SummaryTable> tables = new ArrayList<>(List.of(SummaryTable.of(results, spreadName)));
    if (outcomes.values().stream().anyMatch(one -> one.unrun().count() + one.preemptions() > 0)) {
      tables.add(SummaryTable.ofOutcomes(outcomes));
    }
    if (!withAccounts.isEmpty()) {
      tables.add(SummaryTable.ofStandings(withAccounts));
    }
    tables.addAll(byAccount);
    if (estimateEvery > 0) {
      tables.add(SummaryTable.ofEstimates(estimates));
    }
    return new Comparison(facts, results, tables, spreadName);
  }

  private static List<String> facts(Workload workload, String machine) {
    List<String> facts = new ArrayList<>();
    facts.add(
        String.format(
            Locale.ROOT,
            "%,d job%s on %s.",
            workload.jobs().size(),
            workload.jobs().size() == 1 ? "" : "s",
            machine));
    workload
        .skipped()
        .forEach(
            (reason, count) ->
                facts.add(String.format(Locale.ROOT, "Skipped %,d: %s.", count, reason)));
    if (workload.cutToLimit() > 0) {
      facts.add(
          String.format(
              Locale.ROOT,
              "Ended %,d at their time limits, past which they ran in the log.",
              workload.cutToLimit()));
    }
    return facts;
  }
}
