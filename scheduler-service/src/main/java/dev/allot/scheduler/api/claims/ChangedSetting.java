package dev.allot.scheduler.api.claims;

import dev.allot.api.v1.AmendAwardRequest;
import dev.allot.api.v1.Award;
import dev.allot.api.v1.BatchChangeAccountsRequest;
import dev.allot.api.v1.Claim;
import dev.allot.api.v1.CreateAccountRequest;
import dev.allot.api.v1.CreateAwardRequest;
import dev.allot.api.v1.CreateMemberRequest;
import dev.allot.api.v1.CreatePartitionRequest;
import dev.allot.api.v1.CreateQosRequest;
import dev.allot.api.v1.CreateReservationRequest;
import dev.allot.api.v1.CreateUserRequest;
import dev.allot.api.v1.DeleteAccountRequest;
import dev.allot.api.v1.DeleteAwardRequest;
import dev.allot.api.v1.DeleteMemberRequest;
import dev.allot.api.v1.DeletePartitionRequest;
import dev.allot.api.v1.DeleteQosRequest;
import dev.allot.api.v1.DeleteReservationRequest;
import dev.allot.api.v1.DeleteUserRequest;
import dev.allot.api.v1.ImportAwardsRequest;
import dev.allot.api.v1.ImportedAward;
import dev.allot.api.v1.Partition;
import dev.allot.api.v1.Qos;
import dev.allot.api.v1.UpdateAccountRequest;
import dev.allot.api.v1.UpdateAwardRequest;
import dev.allot.api.v1.UpdateMemberRequest;
import dev.allot.api.v1.UpdatePartitionRequest;
import dev.allot.api.v1.UpdateQosRequest;
import dev.allot.api.v1.UpdateReservationRequest;
import dev.allot.api.v1.UpdateUserRequest;
import dev.allot.engine.model.policy.Policy;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The setting that a request would change. For a change of members, that is their account. */
record ChangedSetting(String kind, String name, boolean ofMembers) {
  ChangedSetting {
    name = kind.equals("Account") || kind.equals("Award") ? name.toLowerCase(Locale.ROOT) : name;
  }

  boolean breaks(Claim claim) {
    return claim.getKind().equals(kind)
        && claim.getName().equals(name)
        && (!ofMembers || claim.getMembers());
  }

  /** Making something the default also changes what is the default now. */
  static Stream<ChangedSetting> in(Object request, Supplier<Policy> policy) {
    return switch (request) {
      case CreatePartitionRequest one -> of(one.getPartition(), policy);
      case UpdatePartitionRequest one -> of(one.getPartition(), policy);
      case DeletePartitionRequest one -> of("Partition", one.getName());
      case CreateQosRequest one -> of(one.getQos(), policy);
      case UpdateQosRequest one -> of(one.getQos(), policy);
      case DeleteQosRequest one -> of("Qos", one.getName());
      case CreateReservationRequest one -> of("Reservation", one.getReservation().getName());
      case UpdateReservationRequest one -> of("Reservation", one.getReservation().getName());
      case DeleteReservationRequest one -> of("Reservation", one.getName());
      case CreateUserRequest one -> of("User", one.getUser().getName());
      case UpdateUserRequest one -> of("User", one.getUser().getName());
      case DeleteUserRequest one -> of("User", one.getName());
      case CreateAccountRequest one -> of("Account", one.getAccount().getName());
      case UpdateAccountRequest one -> of("Account", one.getAccount().getName());
      case DeleteAccountRequest one -> of("Account", one.getName());
      case CreateMemberRequest one -> members(one.getMember().getAccount());
      case UpdateMemberRequest one ->
          choosesDefault(one) ? Stream.empty() : members(one.getMember().getAccount());
      case DeleteMemberRequest one -> members(one.getAccount());
      case BatchChangeAccountsRequest batch ->
          batch.getChangesList().stream()
              .flatMap(change -> change.getAllFields().values().stream())
              .flatMap(one -> in(one, policy));
      case CreateAwardRequest one -> of(one.getAward());
      case UpdateAwardRequest one -> of(one.getAward());
      case AmendAwardRequest one -> of("Award", one.getName());
      case DeleteAwardRequest one -> of("Award", one.getName());
      case ImportAwardsRequest batch -> batch.getAwardsList().stream().flatMap(ChangedSetting::of);
      default -> Stream.empty();
    };
  }

  /** Which account is a user's default stays the user's choice. */
  private static boolean choosesDefault(UpdateMemberRequest request) {
    return request.getUpdateMask().getPathsCount() == 0
        ? !request.getMember().hasTerms()
        : request.getUpdateMask().getPathsList().equals(List.of("is_default"));
  }

  private static Stream<ChangedSetting> of(Partition partition, Supplier<Policy> policy) {
    Stream<String> displaced =
        partition.getIsDefault()
            ? policy.get().partitions().stream()
                .filter(one -> one.isDefault())
                .map(one -> one.name())
            : Stream.empty();
    return Stream.concat(Stream.of(partition.getName()), displaced)
        .flatMap(name -> of("Partition", name));
  }

  private static Stream<ChangedSetting> of(Qos qos, Supplier<Policy> policy) {
    return Stream.concat(
        of("Qos", qos.getName()),
        qos.getIsDefault() ? of("Qos", policy.get().defaultQos()) : Stream.empty());
  }

  private static Stream<ChangedSetting> of(ImportedAward imported) {
    String account = imported.getAward().getAccount();
    Stream<ChangedSetting> people =
        imported.getCoordinatorsCount() > 0
            ? of("Account", account)
            : imported.getMembersCount() > 0 ? members(account) : Stream.empty();
    return Stream.concat(of(imported.getAward()), people);
  }

  private static Stream<ChangedSetting> of(Award award) {
    return of(
        "Award",
        award.getName().isEmpty()
            ? award.getAccount() + "-" + award.getStartDate().replaceFirst("-.*", "")
            : award.getName());
  }

  private static Stream<ChangedSetting> of(String kind, String name) {
    return Stream.of(new ChangedSetting(kind, name, false));
  }

  private static Stream<ChangedSetting> members(String account) {
    return Stream.of(new ChangedSetting("Account", account, true));
  }
}
