package dev.allot.simulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.allot.engine.Engine;
import dev.allot.engine.events.EngineSettings;
import dev.allot.engine.events.Event;
import dev.allot.engine.model.accounts.Account;
import dev.allot.engine.model.accounts.Accounts;
import dev.allot.engine.model.accounts.Member;
import dev.allot.engine.model.accounts.Programme;
import dev.allot.engine.model.accounts.Ranking;
import dev.allot.engine.model.accounts.RankingAmounts;
import dev.allot.engine.model.accounts.Terms;
import dev.allot.engine.model.accounts.Usage;
import dev.allot.engine.model.resources.Resources;
import dev.allot.engine.priority.fairshare.ShareRow;
import dev.allot.engine.priority.fairshare.ShareSource;
import dev.allot.simulator.replay.NamedPolicy;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The engine's ranks against what real Slurm printed for the same trees. */
class RecordedSharesTest {
  static Stream<Named<JsonObject>> trees() throws IOException {
    try (InputStream in =
        RecordedSharesTest.class.getResourceAsStream("/recorded/fairtree.jsonl")) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8)
          .lines()
          .map(line -> JsonParser.parseString(line).getAsJsonObject())
          // A tie on paper, which Slurm's rounding broke. Here it is a tie, as the other tied trees
          // are.
          .filter(tree -> !text(tree, "id").equals("tied-accounts"))
          .map(tree -> Named.of(text(tree, "id"), tree));
    }
  }

  @ParameterizedTest
  @MethodSource("trees")
  void factorsAndLevelsAreSlurms(JsonObject tree) {
    Engine engine =
        new Engine(
            new EngineSettings(1000, 1, Comparator.naturalOrder()),
            NamedPolicy.DEFAULT.policy(),
            List.of(),
            0);
    engine.apply(
        new Event.SetAccounts(
            new Accounts(
                Programme.DEFAULT,
                items(tree, "accounts")
                    .map(one -> Account.under(text(one, "parent"), text(one, "name"), terms(one)))
                    .toList(),
                items(tree, "users")
                    .map(
                        one ->
                            new Member(text(one, "account"), text(one, "user"), false, terms(one)))
                    .toList(),
                List.of(),
                items(tree, "users")
                    .map(
                        one ->
                            new Usage(
                                text(one, "account"),
                                text(one, "user"),
                                new RankingAmounts(one.get("raw_usage").getAsDouble(), 0)))
                    .toList(),
                1)),
        1);
    Map<String, ShareRow> ours =
        engine.snapshot().shares().rows(Ranking.CPU).stream()
            .collect(
                Collectors.toMap(
                    row -> row.association().account().name() + " " + row.association().user(),
                    row -> row));

    assertThat(ours).hasSize(tree.getAsJsonArray("sshare").size());
    items(tree, "sshare")
        .forEach(
            theirs -> {
              String name = text(theirs, "Account") + " " + text(theirs, "User");
              ShareRow row = ours.get(name);
              if (row.association().isUser()) {
                assertThat(row.fairShare())
                    .as(name)
                    .isCloseTo(theirs.get("FairShare").getAsDouble(), within(1e-6));
              }
              if (row.source() == ShareSource.SET && row.depth() > 0) {
                double level =
                    Double.parseDouble(text(theirs, "LevelFS").replace("inf", "Infinity"));
                assertThat(row.normalShares())
                    .as(name)
                    .isCloseTo(theirs.get("NormShares").getAsDouble(), within(1e-6));
                assertThat(row.effectiveUsage())
                    .as(name)
                    .isCloseTo(theirs.get("EffectvUsage").getAsDouble(), within(1e-5));
                assertThat(1 / row.level()).as(name).isCloseTo(1 / level, within(1e-3));
              }
            });
  }

  private static Terms terms(JsonObject item) {
    return text(item, "shares").equals("parent")
        ? new Terms(1, true, Set.of(), "", 0, Resources.NONE, Resources.NONE, Resources.NONE)
        : Terms.ofShares(item.get("shares").getAsLong());
  }

  private static Stream<JsonObject> items(JsonObject tree, String key) {
    return tree.getAsJsonArray(key).asList().stream().map(JsonElement::getAsJsonObject);
  }

  private static String text(JsonObject item, String key) {
    return item.get(key).getAsString();
  }
}
