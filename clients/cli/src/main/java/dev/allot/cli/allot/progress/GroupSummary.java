package dev.allot.cli.allot.progress;

import dev.allot.api.v1.AwardProgress;
import dev.allot.api.v1.ListAwardProgressResponse;
import dev.allot.api.v1.ListAwardsRequest;
import dev.allot.api.v1.ListSharesRequest;
import dev.allot.api.v1.Programme;
import dev.allot.api.v1.Ranking;
import dev.allot.api.v1.ShareSource;
import dev.allot.client.AllotClient;
import dev.allot.client.ClientException;
import dev.allot.client.apply.SettingKind;
import dev.allot.slurm.Printable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The sentences with which {@code award status} and {@code shares} begin. Each command needs some
 * of the other's figures for them. Those are left out if they cannot be had at once.
 */
public final class GroupSummary {
  /** More awards or accounts than this get one summary. */
  private static final int MOST_EXPLAINED = 3;

  private final AllotClient client;
  private final Map<Ranking, ShareTree> trees = new HashMap<>();

  public GroupSummary(AllotClient client) {
    this.client = client.withRetryLimit(Duration.ZERO);
  }

  /** Paragraphs, each followed by an empty line. */
  public String ofAwards(List<AwardProgress> awards) {
    List<AwardProgress> ofCompute =
        awards.stream().filter(one -> one.hasCpu() || one.hasGpu()).toList();
    if (ofCompute.size() > MOST_EXPLAINED) {
      return paragraph(AwardSentences.ofMany(ofCompute));
    }
    StringBuilder text = new StringBuilder();
    for (AwardProgress award : ofCompute) {
      for (Ranking ranking : List.of(Ranking.RANKING_CPU, Ranking.RANKING_GPU)) {
        List<String> sentences = new ArrayList<>(sentences(award, ranking));
        if (!sentences.isEmpty() && award.getElapsed() > 0 && award.getElapsed() < 1) {
          sentences.addAll(
              ranks(
                  new ShareSentences(tree(ranking), this::halfLife),
                  award.getAward().getAccount(),
                  true));
        }
        text.append(paragraph(sentences));
      }
    }
    return text.toString();
  }

  /** Paragraphs, each followed by an empty line. */
  public String ofAccounts(List<String> accounts, ShareTree tree, Ranking ranking) {
    ShareSentences shares = new ShareSentences(tree, this::halfLife);
    if (accounts.size() > MOST_EXPLAINED) {
      return paragraph(shares.ofMany(accounts));
    }
    StringBuilder text = new StringBuilder();
    for (String account : accounts) {
      List<String> sentences = new ArrayList<>();
      awardsOver(account, tree).forEach(award -> sentences.addAll(sentences(award, ranking)));
      sentences.addAll(ranks(shares, account, !sentences.isEmpty()));
      text.append(paragraph(sentences));
    }
    return text.toString();
  }

  /** All the accounts. No user has an empty name, so that filter leaves the users out. */
  public ShareTree tree(Ranking ranking) {
    ListSharesRequest request =
        ListSharesRequest.newBuilder().setRanking(ranking).addUsers("").build();
    return trees.computeIfAbsent(
        ranking,
        _ ->
            new ShareTree(
                ifAnswered(() -> client.accounts().shares(request).getRowsList())
                    .orElse(List.of())));
  }

  private static List<String> ranks(ShareSentences shares, String account, boolean afterTotals) {
    List<String> sentences = shares.of(account);
    return afterTotals && !sentences.isEmpty()
        ? Stream.concat(
                Stream.of("Waits follow recent usage, not that total. " + sentences.getFirst()),
                sentences.stream().skip(1))
            .toList()
        : sentences;
  }

  private static List<String> sentences(AwardProgress award, Ranking ranking) {
    if (ranking == Ranking.RANKING_GPU) {
      return award.hasGpu() ? new AwardSentences(award, award.getGpu(), "RGU").all() : List.of();
    }
    return award.hasCpu() ? new AwardSentences(award, award.getCpu(), "core").all() : List.of();
  }

  /** The current awards of the account or, if it has none, of the nearest above it that has. */
  private List<AwardProgress> awardsOver(String account, ShareTree tree) {
    return tree.levels(account).reversed().stream()
        .filter(row -> row.getSource() == ShareSource.SHARE_SOURCE_AWARD)
        .map(
            row ->
                ListAwardsRequest.newBuilder()
                    .addAccounts(row.getAccount())
                    .setCurrent(true)
                    .build())
        .map(
            request ->
                ifAnswered(
                        () ->
                            client
                                .all(
                                    "/v1/awards:progress",
                                    request,
                                    ListAwardProgressResponse.getDefaultInstance())
                                .getAwardsList())
                    .orElse(List.of()))
        .filter(awards -> !awards.isEmpty())
        .findFirst()
        .orElse(List.of());
  }

  private Optional<Duration> halfLife() {
    return ifAnswered(
            () -> client.get(SettingKind.PROGRAMME.path(), Programme.getDefaultInstance()))
        .map(programme -> Duration.ofSeconds(programme.getHalfLife().getSeconds()));
  }

  private static <T> Optional<T> ifAnswered(Supplier<T> call) {
    try {
      return Optional.of(call.get());
    } catch (ClientException _) {
      return Optional.empty();
    }
  }

  private static String paragraph(List<String> sentences) {
    return sentences.isEmpty()
        ? ""
        : sentences.stream().map(Printable::line).collect(Collectors.joining("\n", "", "\n\n"));
  }
}
