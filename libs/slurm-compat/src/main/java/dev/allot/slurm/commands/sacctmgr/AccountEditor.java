package dev.allot.slurm.commands.sacctmgr;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import dev.allot.api.v1.Account;
import dev.allot.api.v1.AccountChange;
import dev.allot.api.v1.BudgetReset;
import dev.allot.api.v1.Member;
import dev.allot.api.v1.Qos;
import dev.allot.api.v1.RecentUsage;
import dev.allot.api.v1.Terms;
import dev.allot.slurm.RefusalException;
import dev.allot.slurm.SyntaxException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Turns sacctmgr's settings for accounts and members into the fewest changes that are needed. */
final class AccountEditor {
  final ChangePlan changePlan;
  final AccountTree tree;
  private final AccountSource source;

  /** Whether a setting that Allot lacks draws a warning instead of a refusal. */
  private final boolean lenient;

  private final Map<List<String>, Member> members = new HashMap<>();
  private @Nullable List<String> everyQos;

  AccountEditor(AccountSource source, ChangePlan changePlan, boolean lenient) {
    this.source = source;
    this.changePlan = changePlan;
    this.lenient = lenient;
    tree = new AccountTree(source.accounts());
  }

  /** Tells the editor of existing members. It treats any other member as new. */
  void know(List<Member> existing) {
    existing.forEach(member -> members.put(List.of(member.getAccount(), member.getUser()), member));
  }

  boolean has(String account, String user) {
    return members.containsKey(List.of(account, user));
  }

  /**
   * Whether the user has what Slurm would call an association for this partition or, if that is
   * empty, for all.
   */
  boolean has(String account, String user, String partition) {
    Member member = members.get(List.of(account, user));
    return member != null && AccountTree.associations(member).containsKey(partition);
  }

  /** Makes an account a member's default. */
  void makeDefault(String account, String user) {
    member(
        account,
        user,
        AccountTree.associations(requireNonNull(members.get(List.of(account, user)))).firstKey(),
        List.of(),
        true);
  }

  /** Takes away a member's terms for some partitions and, if it may then use none, the member. */
  void removePartitions(Member before, List<String> partitions) {
    Member.Builder after = before.toBuilder();
    partitions.forEach(after::removePartitions);
    String what = "Deleting user " + before.getUser() + " from " + before.getAccount();
    if (after.getOnlyThesePartitions() && after.getPartitionsCount() == 0) {
      changePlan.add(AccountChanges.deleteMember(before.getAccount(), before.getUser()), what);
    } else if (after.getPartitionsCount() < before.getPartitionsCount()) {
      changePlan.add(
          AccountChanges.update(after.build(), List.of("partitions")),
          what + " in " + String.join(",", partitions));
    }
  }

  /** Adds the account or changes it. */
  void account(String name, List<KeyValue> settings) {
    boolean exists = tree.has(name);
    Account before = exists ? tree.get(name) : Account.newBuilder().setName(name).build();
    Account.Builder account = before.toBuilder();
    for (KeyValue setting : settings) {
      String parent = setting.value().toLowerCase(Locale.ROOT);
      if (setting.key() == Keyword.PARENT && !AccountTree.parent(before).equals(parent)) {
        account.setParent(tree.get(parent).getName());
      }
    }
    List<KeyValue> usage = new ArrayList<>();
    List<KeyValue> applied =
        each(
            settings,
            setting -> {
              switch (setting.key()) {
                case PARENT -> {}
                case DESCRIPTION -> account.setDescription(setting.value());
                case ORGANIZATION -> account.setOrganization(setting.value());
                case AWARD_ONLY -> account.setAwardOnly(truth(setting));
                case RAW_USAGE, RAW_GPU_USAGE -> usage.add(setting);
                case COORDINATORS -> {
                  List<String> users = listed(setting, account.getCoordinatorsList());
                  account.clearCoordinators().addAllCoordinators(users);
                }
                case null, default ->
                    terms(account.getTermsBuilder(), setting, AccountTree.parent(account.build()));
              }
            });
    dropStrayDefault(account.getTermsBuilder(), name);
    Account after = account.build();
    List<String> paths = differences(before, after);
    if (!exists) {
      changePlan.add(
          AccountChanges.create(after), "Adding account " + name + ChangePlan.words(applied));
    } else if (!paths.isEmpty()) {
      changePlan.add(
          AccountChanges.update(after, paths),
          "Changing account " + name + ChangePlan.words(applied));
    }
    tree.put(after);
    usage(name, "", usage);
  }

  /**
   * Puts the user in the account or changes the membership, for one partition or, if that is empty,
   * for all.
   */
  void member(
      String account, String user, String partition, List<KeyValue> settings, boolean makeDefault) {
    boolean exists = has(tree.get(account).getName(), user);
    Member before =
        members.getOrDefault(
            List.of(account, user), Member.newBuilder().setAccount(account).setUser(user).build());
    Member.Builder member =
        before.toBuilder()
            .setIsDefault(makeDefault || before.getIsDefault())
            .setOnlyThesePartitions(
                !partition.isEmpty() && (!exists || before.getOnlyThesePartitions()));
    Terms.Builder own =
        partition.isEmpty()
            ? member.getTermsBuilder()
            : before.getPartitionsOrDefault(partition, Terms.getDefaultInstance()).toBuilder();
    List<KeyValue> usage = new ArrayList<>();
    List<KeyValue> applied =
        each(
            settings,
            setting -> {
              switch (setting.key()) {
                case RAW_USAGE, RAW_GPU_USAGE -> usage.add(setting);
                case ADMIN -> {
                  if (!setting.value().equalsIgnoreCase("none")) {
                    changePlan.warnings.add(
                        "AdminLevel has no effect for "
                            + user
                            + ": a token carries the role; see \"allot token create --role\"");
                  }
                }
                case SHARES -> {
                  if (partition.isEmpty() || member.getOnlyThesePartitions()) {
                    terms(member.getTermsBuilder(), setting, account);
                  } else if (!setting.value().equals(ShowTables.shares(member.getTerms()))) {
                    changePlan.warnings.add(
                        "a member has one Fairshare in all partitions, so that of "
                            + user
                            + " in "
                            + partition
                            + " is left out");
                  }
                }
                case null, default -> terms(own, setting, account);
              }
            });
    dropStrayDefault(own, user + " in " + account);
    if (!partition.isEmpty()) {
      member.putPartitions(partition, own.build());
    }
    Member after = member.build();
    List<String> paths = differences(before, after);
    String what =
        " user "
            + user
            + " in "
            + account
            + (partition.isEmpty() ? "" : " for " + partition)
            + (makeDefault ? " (default)" : "")
            + ChangePlan.words(applied);
    if (!exists) {
      changePlan.add(AccountChanges.create(after), "Adding" + what);
    } else if (!paths.isEmpty()) {
      changePlan.add(AccountChanges.update(after, paths), "Changing" + what);
    }
    members.put(List.of(account, user), after);
    usage(account, user, usage);
  }

  void coordinators(String account, String sign, List<String> users) {
    account(
        tree.get(account).getName(),
        List.of(KeyValue.of("Coordinators", sign, String.join(",", users))));
  }

  /** The settings of the cluster are those of the root, which has no siblings to share with. */
  void cluster(List<KeyValue> settings) {
    if (settings.stream()
        .anyMatch(setting -> setting.key() == Keyword.SHARES && !setting.value().equals("1"))) {
      changePlan.warnings.add("Fairshare has no effect on a cluster");
    }
    account(
        AccountTree.ROOT,
        settings.stream().filter(setting -> setting.key() != Keyword.SHARES).toList());
  }

  /** Slurm's dumps may have a default outside the list beside it, which Allot would refuse. */
  private void dropStrayDefault(Terms.Builder terms, String whose) {
    if (lenient
        && !whose.equals(AccountTree.ROOT)
        && terms.getQosCount() > 0
        && !terms.getDefaultQos().isEmpty()
        && !terms.getQosList().contains(terms.getDefaultQos())) {
      changePlan.warnings.add(
          "the DefaultQOS of " + whose + " is not among its QOS, and is left out");
      terms.clearDefaultQos();
    }
  }

  private List<KeyValue> each(List<KeyValue> settings, Consumer<KeyValue> action) {
    List<KeyValue> applied = new ArrayList<>();
    for (KeyValue setting : lenient ? LimitValues.oneByOne(settings) : settings) {
      if (!setting.sign().isEmpty()
          && setting.key() != Keyword.QOS
          && setting.key() != Keyword.COORDINATORS
          && setting.key() != Keyword.FLAGS) {
        throw new SyntaxException(setting.name() + " holds one value; set it with = alone");
      }

      try {
        action.accept(setting);
        applied.add(setting);
      } catch (RefusalException e) {
        if (!lenient) {
          throw e;
        }
        if (setting.bars()) {
          changePlan.lostRestrictions.add(setting.barring());
        } else if (setting.key() == Keyword.QOS) {
          changePlan.lostRestrictions.add(String.valueOf(e.getMessage()));
        } else {
          changePlan.warnings.add(e.getMessage() + ", and is left out");
        }
      }
    }
    return applied;
  }

  private void terms(Terms.Builder terms, KeyValue setting, String above) {
    switch (setting.key()) {
      case SHARES -> {
        // Slurm's dumps write "parent" as the highest 32-bit number.
        boolean fromParent = setting.value().matches("(?i)parent|2147483647");
        if (fromParent || setting.clears()) {
          terms.clearShares();
        } else if (setting.whole() != 1 || terms.hasShares()) {
          terms.setShares(setting.whole());
        }
        terms.setSharesFromParent(fromParent);
      }
      case DEFAULT_QOS -> terms.setDefaultQos(setting.clears() ? "" : setting.value());
      case QOS -> qos(terms, setting, above);
      case FLAGS -> {
        if (!setting.clears() && !setting.value().equalsIgnoreCase(QosFlags.NO_DECAY)) {
          throw setting.meaningless();
        }
        terms.setBudgetDecays(setting.clears() || setting.sign().equals("-"));
      }
      case null, default -> LimitValues.apply(terms, setting);
    }
  }

  private void qos(Terms.Builder terms, KeyValue setting, String above) {
    List<String> present = tree.inherited(terms.build(), above).getQosList();
    boolean relative =
        !setting.sign().isEmpty() || (setting.value().matches("[-+].*") && !setting.clears());
    if (relative && present.isEmpty()) {
      if (everyQos == null) {
        everyQos = source.qos().stream().map(Qos::getName).sorted().toList();
      }
      present = everyQos;
      changePlan.warnings.add(
          "with no QOS list on it or above it, an account may use every QOS; \"modify cluster set QOS=normal\" narrows that");
    }
    List<String> wanted = listed(setting, present);
    if (relative && wanted.isEmpty()) {
      throw new RefusalException("that leaves no QOS; keep one, or inherit the list with QOS=''");
    }
    if (!relative || !Set.copyOf(wanted).equals(Set.copyOf(present))) {
      terms.clearQos().addAllQos(wanted);
    }
  }

  /** A list after "=a,b", "+=a", "-=a" or "=+a,-b". */
  private static List<String> listed(KeyValue setting, List<String> present) {
    if (setting.sign().isEmpty() && (setting.value().isEmpty() || setting.clears())) {
      return List.of();
    }
    List<String> items = setting.items().stream().map(item -> setting.sign() + item).toList();
    long signed = items.stream().filter(item -> item.matches("[-+].*")).count();
    if (signed != 0 && signed != items.size()) {
      throw setting.wrong("a sign for every item or for none");
    }
    Set<String> result = new TreeSet<>(signed == 0 ? items : present);
    for (String item : items) {
      if (item.startsWith("+")) {
        result.add(item.substring(1));
      } else if (item.startsWith("-")) {
        result.remove(item.substring(1));
      }
    }
    return result.equals(Set.copyOf(present)) ? List.copyOf(present) : List.copyOf(result);
  }

  private void usage(String account, String user, List<KeyValue> settings) {
    if (settings.isEmpty()) {
      return;
    }
    RecentUsage.Builder usage = RecentUsage.newBuilder().setAccount(account).setUser(user);
    for (KeyValue setting : settings) {
      if (setting.key() == Keyword.RAW_USAGE) {
        usage.setCpu(setting.amount());
      } else {
        usage.setGpu(setting.amount());
      }
    }
    // In Slurm, RawUsage=0 wipes all of an association's usage.
    if (usage.hasCpu() && usage.getCpu() == 0 && !usage.hasGpu()) {
      usage.setGpu(0);
    }
    changePlan.add(
        AccountChange.newBuilder().setSetRecentUsage(usage).build(),
        "Setting the usage of "
            + (user.isEmpty() ? "everyone" : user)
            + " in "
            + account
            + ChangePlan.words(settings));
    if (usage.hasCpu() && usage.getCpu() == 0 && !lenient) {
      changePlan.changes.add(
          AccountChanges.reset(BudgetReset.newBuilder().setAccount(account).setUser(user)));
    }
  }

  private static boolean truth(KeyValue setting) {
    if (!setting.value().matches("(?i)yes|no")) {
      throw setting.wrong("yes or no");
    }
    return setting.value().equalsIgnoreCase("yes");
  }

  /** The paths of an update's mask. */
  private static List<String> differences(Message before, Message after) {
    List<String> paths = new ArrayList<>();
    for (FieldDescriptor field : before.getDescriptorForType().getFields()) {
      if (before.getField(field) instanceof Terms terms) {
        differences(terms, (Terms) after.getField(field))
            .forEach(path -> paths.add("terms." + path));
      } else if (!Objects.equals(
          before.getAllFields().get(field), after.getAllFields().get(field))) {
        paths.add(field.getName());
      }
    }
    return paths;
  }
}
