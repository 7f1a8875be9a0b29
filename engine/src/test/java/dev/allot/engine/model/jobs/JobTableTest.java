package dev.allot.engine.model.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.engine.Ask;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JobTableTest {
  @ParameterizedTest
  @ValueSource(longs = {40, 5000, Long.MAX_VALUE})
  void behavesLikeASortedMapAndLeavesOldVersionsAlone(long bound) {
    Random random = new Random(bound);
    JobSpec spec = Ask.job().submission().spec();
    NavigableMap<Long, Job> model = new TreeMap<>();
    JobTable table = JobTable.EMPTY;
    for (int step = 0; step < 500; step++) {
      long id = random.nextLong(1, bound);
      JobTable before = table;
      List<Job> jobsBefore = List.copyOf(model.values());
      if (random.nextInt(3) == 0 && model.ceilingKey(id) != null) {
        table = table.without(model.remove(model.ceilingKey(id)).id());
      } else {
        model.put(id, Job.submitted(id, spec, Job.Hold.NONE, step));
        table = table.with(model.get(id));
      }

      assertThat(table.size()).isEqualTo(model.size());
      assertThat(table.get(id)).isEqualTo(model.get(id));
      assertThat(list(table, id, true))
          .isEqualTo(List.copyOf(model.tailMap(id, true).descendingMap().values()));
      assertThat(list(before, 0, false)).isEqualTo(jobsBefore);
    }
  }

  private static List<Job> list(JobTable table, long from, boolean descending) {
    List<Job> jobs = new ArrayList<>();
    table.visit(from, Long.MAX_VALUE, descending, jobs::add);
    return jobs;
  }
}
