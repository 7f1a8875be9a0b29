package dev.allot.accounting.awards;

import dev.allot.accounting.store.Transaction;
import dev.allot.accounting.store.Transactions;
import dev.allot.api.v1.Award;
import dev.allot.api.v1.AwardProgress;
import dev.allot.api.v1.Progress;
import dev.allot.mapping.accounts.AwardRates;
import dev.allot.platform.background.TaskRunner;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import org.springframework.stereotype.Component;

/**
 * Gauges for the awards in force. They are worked out in the background, so a scrape costs no
 * query.
 */
@Component
class AwardMetrics {

  private static final int MAX_AWARDS = 2000;
  private static final Duration CHECK = Duration.ofSeconds(5);
  private static final long FRESH_MILLIS = 60_000;

  private record Figure(MultiGauge gauge, ToDoubleFunction<Progress> value) {}

  private final Transactions transactions;
  private final List<Figure> figures;

  private long shownVersion = -1;
  private long shownMillis;

  AwardMetrics(Transactions transactions, MeterRegistry meters, TaskRunner tasks) {
    this.transactions = transactions;
    figures =
        List.of(
            figure(meters, "awarded", "What an award gives in all", Progress::getAwarded),
            figure(meters, "used", "What has been used of an award", Progress::getUsed),
            figure(meters, "target", "An award's target to date", Progress::getTargetToDate),
            figure(
                meters,
                "projected",
                "Usage at an award's end, at the recent rate",
                Progress::getProjected));
    tasks.every(CHECK, "The metrics of awards are withdrawn", this::refresh);
  }

  private void refresh() {
    try {
      transactions.read(this::progressIfStale).ifPresent(this::show);
    } catch (RuntimeException failure) {

      shownVersion = -1;
      show(List.of());
      throw failure;
    }
  }

  private Optional<List<AwardProgress>> progressIfStale(Transaction transaction) {
    if (transaction.programme().version() == shownVersion
        && transaction.nowMillis() - shownMillis < FRESH_MILLIS) {
      return Optional.empty();
    }
    List<Award> largest =
        new AwardTable(transaction)
            .between(transaction.today(), transaction.today()).stream()
                .map(AwardRates::award)
                .sorted(
                    Comparator.comparingDouble(
                        award -> -award.getCoreYears() - award.getRguYears()))
                .limit(MAX_AWARDS)
                .toList();
    List<AwardProgress> progress =
        largest.isEmpty() ? List.of() : new ProgressReport(transaction, false).of(largest);
    shownVersion = transaction.programme().version();
    shownMillis = transaction.nowMillis();
    return Optional.of(progress);
  }

  private void show(List<AwardProgress> awards) {
    for (Figure figure : figures) {
      List<MultiGauge.Row<?>> rows = new ArrayList<>();
      for (AwardProgress one : awards) {
        Tags tags =
            Tags.of("award", one.getAward().getName(), "account", one.getAward().getAccount());
        if (one.hasCpu()) {
          rows.add(
              MultiGauge.Row.of(
                  tags.and("ranking", "cpu"), figure.value().applyAsDouble(one.getCpu())));
        }
        if (one.hasGpu()) {
          rows.add(
              MultiGauge.Row.of(
                  tags.and("ranking", "gpu"), figure.value().applyAsDouble(one.getGpu())));
        }
      }
      figure.gauge().register(rows, true);
    }
  }

  private static Figure figure(
      MeterRegistry meters, String name, String description, ToDoubleFunction<Progress> value) {
    return new Figure(
        MultiGauge.builder("allot.award." + name)
            .baseUnit("years")
            .description(description)
            .register(meters),
        value);
  }
}
