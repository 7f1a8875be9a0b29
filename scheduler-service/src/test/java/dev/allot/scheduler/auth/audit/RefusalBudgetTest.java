package dev.allot.scheduler.auth.audit;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RefusalBudgetTest {
  private final RefusalBudget budget = new RefusalBudget();

  @Test
  void oneSenderCannotUseUpTheOthersRoom() {
    assertThat(IntStream.range(0, 5000).filter(_ -> budget.admits("flo")).count())
        .isEqualTo(RefusalBudget.PER_SENDER);
    assertThat(budget.admits("ada")).isTrue();
    assertThat(budget.renew()).isEqualTo(Map.of("flo", 5000 - RefusalBudget.PER_SENDER));
    assertThat(budget.admits("flo")).isTrue();
  }

  @Test
  void manySendersAreCountedTogether() {
    assertThat(IntStream.range(0, 5000).filter(i -> budget.admits("u" + i)).count())
        .isEqualTo(RefusalBudget.IN_ALL);
    assertThat(budget.renew()).isEqualTo(Map.of("", 5000 - RefusalBudget.IN_ALL));
  }
}
