package dev.allot.engine.model.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.BitSet;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IndexSetTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5})
  void behavesLikeABitSet(int seed) {
    Random random = new Random(seed);
    IndexSet set = new IndexSet(List.of(new IndexSet.Range(3, 3 + 20 * seed, seed)));
    IndexSet other =
        new IndexSet(List.of(new IndexSet.Range(0, 30, 1), new IndexSet.Range(41, 71, 2)));
    BitSet model = set.toBits();
    for (int step = 0; step < 400; step++) {
      int index = random.nextInt(110);
      model.set(index, random.nextBoolean());
      set = model.get(index) ? set.with(index) : set.without(index);
      BitSet outside = (BitSet) model.clone();
      outside.andNot(other.toBits());
      int from = random.nextInt(110);

      assertThat(set.toBits()).isEqualTo(model);
      assertThat(IndexSet.of(model).toBits()).isEqualTo(model);
      IndexSet few = new IndexSet(List.of(new IndexSet.Range(from, from + 12, 3)));
      assertThat(set.minus(few).union(set.intersection(few)).toBits()).isEqualTo(model);
      assertThat(set.minus(few).toBits().intersects(few.toBits())).isFalse();
      assertThat(set.size()).isEqualTo(model.cardinality());
      assertThat(set.ceiling(from)).isEqualTo(model.nextSetBit(from));
      assertThat(set.ceilingOutside(from, other)).isEqualTo(outside.nextSetBit(from));
    }
  }
}
