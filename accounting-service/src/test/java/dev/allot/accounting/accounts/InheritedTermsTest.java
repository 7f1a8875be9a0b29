package dev.allot.accounting.accounts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.accounting.Texts;
import dev.allot.api.v1.Terms;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InheritedTermsTest {
  private static final InheritedTerms GIVEN =
      InheritedTerms.NONE.below(
          terms("qos: [normal, low], maxTime: '60s', perUser: {cpus: 8, gpuTypes: {a100: 2}}"));

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      qos: [high] | qos
      defaultQos: high | defaultQos
      maxTime: '61s' | maxTime
      perUser: {cpus: 9} | perUser.cpus
      perUser: {gpuTypes: {a100: 3}} | perUser.gpuTypes.a100
      qos: [low], maxTime: '60s', perUser: {cpus: 8, nodes: 99}, total: {cpus: 99} |
      """)
  void namesWhatGoesBeyondIt(String asked, String path) {
    assertThat(GIVEN.breach(terms(""), terms(asked))).isEqualTo(Optional.ofNullable(path));
  }

  @Test
  void anAdministratorsExceptionMayStayOrShrinkButNotGrow() {
    Terms granted = terms("qos: [high], perUser: {cpus: 20}");

    assertThat(GIVEN.breach(granted, terms("qos: [high, low], perUser: {cpus: 15}"))).isEmpty();
    assertThat(GIVEN.breach(granted, terms("perUser: {cpus: 21}"))).contains("perUser.cpus");
  }

  @Test
  void loweringDropsOnlyWhatTheFormerCeilingAllowed() {
    InheritedTerms lower = GIVEN.below(terms("qos: [low], maxTime: '30s', perUser: {cpus: 4}"));

    assertThat(
            lower.lowered(
                terms(
                    "qos: [low, normal], defaultQos: normal, maxTime: '60s', perUser: {cpus: 20}"),
                GIVEN))
        .isEqualTo(terms("qos: [low], perUser: {cpus: 20}"));
  }

  private static Terms terms(String fields) {
    return Texts.parse(Terms.newBuilder(), fields).build();
  }
}
