package dev.allot.mapping.accounts;

import static dev.allot.engine.model.accounts.Account.ROOT;

import com.google.protobuf.util.Durations;
import dev.allot.api.v1.Account;
import dev.allot.api.v1.Member;
import dev.allot.api.v1.RecentUsage;
import dev.allot.api.v1.Terms;
import dev.allot.mapping.LimitMessages;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.rpc.fields.Names;
import dev.allot.platform.rpc.fields.Ranges;
import dev.allot.platform.rpc.fields.Times;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** Validates and normalises the fields of accounts and members. */
public final class AccountFields {
  private static final Pattern NAME = Pattern.compile("[a-z0-9_][a-z0-9_.-]{0,62}");
  private static final int MAX_TEXT = 256;
  private static final int MAX_NAMES = 100;
  private static final long MAX_SHARES = 1L << 32;

  private static final double MAX_USAGE_SECONDS = 1e20;

  private AccountFields() {}

  /** The name of a new account, in lower case. It must also serve as that of a Unix group. */
  public static String newName(String field, String given) {
    String name = given.toLowerCase(Locale.ROOT);
    if (!NAME.matcher(name).matches()) {
      throw ApiErrors.invalid(
          field,
          ApiErrors.quote(given)
              + " is not a valid account name. Use 1 to 63 letters, digits and _ . -, starting with a letter, a digit or _.");
    }
    if (name.equals(dev.allot.engine.model.accounts.Account.NONE)) {
      throw ApiErrors.invalid(
          field,
          "\"default\" stands for jobs from before there were accounts. Choose another name.");
    }
    return name;
  }

  /** Validates the account names in a request's filter. */
  public static List<String> filter(String field, List<String> names) {
    Ranges.atMost(field, names.size(), Ranges.MAX_FILTER_VALUES);
    return names.stream().map(name -> Names.account(field, name)).toList();
  }

  public static Account checked(Account given) {
    String name = newName("account.name", given.getName());
    boolean isRoot = name.equals(ROOT);
    if (isRoot
        && (!given.getParent().isEmpty()
            || given.getAwardOnly()
            || given.getTerms().getSharesFromParent())) {
      throw ApiErrors.invalid(
          "account",
          "the root has no parent and no awards. Leave out parent, awardOnly and sharesFromParent.");
    }
    Account.Builder account =
        Account.newBuilder()
            .setName(name)
            .setParent(
                given.getParent().isEmpty()
                    ? (isRoot ? "" : ROOT)
                    : Names.account("account.parent", given.getParent()))
            .setDescription(Names.text("account.description", given.getDescription(), MAX_TEXT))
            .setOrganization(Names.text("account.organization", given.getOrganization(), MAX_TEXT))
            .addAllCoordinators(names("account.coordinators", given.getCoordinatorsList()))
            .setAwardOnly(given.getAwardOnly())
            .setGroup(
                given.getGroup().isEmpty() ? "" : Names.group("account.group", given.getGroup()));
    checked("account.terms.", given.getTerms(), isRoot).ifPresent(account::setTerms);
    return account.build();
  }

  public static Member checked(Member given) {
    Member.Builder member =
        Member.newBuilder()
            .setAccount(Names.account("member.account", given.getAccount()))
            .setUser(Names.name("member.user", given.getUser()))
            .setIsDefault(given.getIsDefault());
    checked("member.terms.", given.getTerms(), false).ifPresent(member::setTerms);
    Ranges.atMost("member.partitions", given.getPartitionsCount(), MAX_NAMES);
    given
        .getPartitionsMap()
        .forEach(
            (name, terms) -> {
              String prefix = "member.partitions." + Names.name("member.partitions", name) + ".";
              if (terms.hasShares() || terms.getSharesFromParent()) {
                throw ApiErrors.invalid(
                    prefix + "shares",
                    "a member has one rank in all partitions. Set the shares in its terms.");
              }
              member.putPartitions(
                  name, checked(prefix, terms, false).orElse(Terms.getDefaultInstance()));
            });
    if (given.getOnlyThesePartitions() && given.getPartitionsCount() == 0) {
      throw ApiErrors.invalid(
          "member.onlyThesePartitions",
          "would leave the member no partition. Name one in partitions.");
    }
    member.setOnlyThesePartitions(given.getOnlyThesePartitions());
    return member.build();
  }

  public static void checkUsage(RecentUsage given) {
    double cpu = Ranges.real("cpu", given.getCpu(), 0, MAX_USAGE_SECONDS);
    double gpu = Ranges.real("gpu", given.getGpu(), 0, MAX_USAGE_SECONDS);
    if (given.getUser().isEmpty() && cpu + gpu != 0) {
      throw ApiErrors.invalid("user", "is missing. A whole account's usage can only be set to 0.");
    }
  }

  /**
   * Empty if no term is set. The root's default QOS is for all below it, whose lists of QOS may
   * differ from its own.
   */
  private static Optional<Terms> checked(String prefix, Terms given, boolean ofRoot) {
    Terms.Builder terms =
        Terms.newBuilder()
            .setSharesFromParent(given.getSharesFromParent())
            .addAllQos(names(prefix + "qos", given.getQosList()));
    if (given.hasShares()) {
      terms.setShares(Ranges.within(prefix + "shares", given.getShares(), MAX_SHARES));
    }
    if (!given.getDefaultQos().isEmpty()) {
      terms.setDefaultQos(Names.name(prefix + "defaultQos", given.getDefaultQos()));
      if (!ofRoot
          && given.getQosCount() > 0
          && !given.getQosList().contains(given.getDefaultQos())) {
        throw ApiErrors.invalid(
            prefix + "defaultQos", "is not among its QOS. Add it there, or choose one of them.");
      }
    }
    long seconds = Times.seconds(prefix + "maxTime", given.getMaxTime());
    if (seconds > 0) {
      terms.setMaxTime(Durations.fromSeconds(seconds));
    }
    LimitMessages.copyChecked(prefix, given, terms);
    if (given.hasBudgetDecays()) {
      terms.setBudgetDecays(given.getBudgetDecays());
    }
    return Optional.of(terms.build()).filter(all -> all.getSerializedSize() > 0);
  }

  private static List<String> names(String field, List<String> given) {
    Ranges.atMost(field, given.size(), MAX_NAMES);
    return given.stream().map(name -> Names.name(field, name)).distinct().sorted().toList();
  }
}
