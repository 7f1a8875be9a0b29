package dev.allot.slurm.values;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.allot.slurm.SyntaxException;
import java.time.ZonedDateTime;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SpecsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "0-99:2,200%10|0-98:2,200%10",
        "3,1,2,|1-3",
        "[1-4]%2|1-4%2",
        "1-10:2|1,3,5,7,9",
        "0-1000000|0-1000000",
        "0-5:999999999|0"
      })
  void readsArrays(String text, String expected) {
    assertThat(ArraySpec.parse(text)).hasToString(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "%2",
        "1-",
        "-1",
        "2-1",
        "1-5:0",
        "1%",
        "0-1000001",
        "4000001",
        "0-999999999999"
      })
  void refusesArrays(String text) {
    assertThatThrownBy(() -> ArraySpec.parse(text)).isInstanceOf(SyntaxException.class);
  }

  @Test
  void anySetOfIndicesReadsBackAsItWasWritten() {
    Random random = new Random(1);
    for (int round = 0; round < 2000; round++) {
      BitSet indices = new BitSet();
      for (int run = random.nextInt(5); run > 0; run--) {
        int step = 1 + random.nextInt(4);
        IntStream.iterate(random.nextInt(80), index -> index + step)
            .limit(random.nextInt(12))
            .forEach(indices::set);
      }
      assertThat(ArraySpec.parseIndices(ArraySpec.format(indices))).isEqualTo(indices);
    }
  }

  @Test
  void readsJobsAndTasks() {
    assertThat(
            Stream.of("12", "12_*", "12_[3%1]", "12_[9,1-5]")
                .map(text -> JobRef.parse(text).toString()))
        .containsExactly("12", "12", "12_3", "12_[1-5,9]");
    assertThat(JobRef.parse("12_3").task()).hasValue(3);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "AFTEROK:1:1:2_3|afterok:1,afterok:2_3",
        "1,singleton|afterany:1,singleton",
        "after:1_*+10,aftercorr:2?3|after:1+10?aftercorr:2?afterany:3"
      })
  void readsDependencies(String text, String expected) {
    assertThat(DependencySpec.parse(text).format()).isEqualTo(expected);
  }

  @Test
  void refusesDependencies() {
    for (String text :
        List.of(
            "afterok",
            "afterok:",
            "afterok:x",
            "before:1",
            "afterok:1+5",
            "singleton:1",
            ",",
            "afterok" + ":1".repeat(10_001))) {
      assertThatThrownBy(() -> DependencySpec.parse(text))
          .as(text)
          .isInstanceOf(SyntaxException.class);
    }
  }

  @Test
  void expandsConstraints() {
    assertThat(FeatureSpec.parse("a&(b|c)"))
        .isEqualTo(
            new FeatureSpec(List.of(List.of("a", "b"), List.of("a", "c")), false, List.of()));
    assertThat(FeatureSpec.parse("b|c,a")).isEqualTo(FeatureSpec.parse("(b&a)|(c&a)"));
    assertThat(FeatureSpec.parse("a&[b|c]").alike()).isTrue();
    for (String text :
        List.of(
            "a*0",
            "a&",
            "(a",
            "a b",
            "!a",
            "a|[b|c]",
            "(".repeat(1000),
            IntStream.range(0, 9)
                .mapToObj(i -> "(a" + i + "|b" + i + ")")
                .collect(Collectors.joining("&")))) {
      assertThatThrownBy(() -> FeatureSpec.parse(text))
          .as(text)
          .isInstanceOf(SyntaxException.class);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "9:00,2026-03-08T09:00:00",
    "4:30pm,2026-03-07T16:30:00",
    "midnight,2026-03-08T00:00:00",
    "teatime,2026-03-07T16:00:00",
    "2:30,2026-03-08T03:30:00",
    "01/20,2027-01-20T00:00:00",
    "now+1hour,2026-03-07T11:00:00"
  })
  void aTimeOfDayIsItsNextOccurrence(String text, String expected) {
    ZonedDateTime now = ZonedDateTime.parse("2026-03-07T10:00:00-05:00[America/New_York]");
    assertThat(
            DateTimes.format(DateTimes.timestamp(DateTimes.parseAhead(text, now)), now.getZone()))
        .isEqualTo(expected);
  }

  @Test
  void anyTextIsReadOrExplained() {
    Random random = new Random(2);
    List<String> pieces =
        List.of(
            "1",
            "0",
            "99999999999",
            "-",
            ":",
            ",",
            "%",
            "_",
            "[",
            "]",
            "(",
            ")",
            "|",
            "&",
            "?",
            "+",
            "*",
            "@",
            "after",
            "a",
            " ",
            "\n");
    List<Function<String, Object>> parsers =
        List.of(
            ArraySpec::parse,
            JobRef::parse,
            DependencySpec::parse,
            FeatureSpec::parse,
            Licences::parse,
            NodeRange::parse,
            SwitchSpec::parse);
    int read = 0;
    for (int round = 0; round < 5000; round++) {
      String text =
          random
              .ints(random.nextInt(7), 0, pieces.size())
              .mapToObj(pieces::get)
              .collect(Collectors.joining());
      for (Function<String, Object> parser : parsers) {
        try {
          assertThat(parser.apply(text)).isNotNull();
          read++;
        } catch (SyntaxException e) {
          assertThat(e.getMessage()).doesNotContain("\n");
        }
      }
    }
    assertThat(read).isGreaterThan(2000);
  }
}
