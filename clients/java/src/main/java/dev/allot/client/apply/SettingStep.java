package dev.allot.client.apply;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.Message;
import dev.allot.api.v1.Award;
import dev.allot.api.v1.Topology;
import dev.allot.client.AllotClient;
import dev.allot.client.ApiException;
import dev.allot.client.ClientException;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Creates, updates or deletes one setting that has an API path of its own. */
final class SettingStep implements ApplyStep {
  private final Consumer<String> warnings;
  private final AllotClient client;
  private final Document document;
  private final SettingKind kind;
  private final @Nullable Message present;

  /** {@code present} is null if the cluster does not have the setting yet. */
  SettingStep(
      AllotClient client, Consumer<String> warnings, Document document, @Nullable Message present) {
    this.warnings = warnings;
    this.client = client;
    this.document = document;
    this.kind = document.kind();
    this.present = present;
    // An award's account cannot be changed, so the field is not sent and must not be lost.
    if (present instanceof Award award
        && document.message() instanceof Award given
        && document.stated().contains("account")
        && !award.getAccount().equalsIgnoreCase(given.getAccount())) {
      String problem =
          document.title()
              + " belongs to the account "
              + award.getAccount()
              + "; name that, or remove the award first";
      throw new ApplyException(document.place() + ": " + problem, new ClientException(problem));
    }
  }

  static @Nullable Message read(AllotClient client, Document document) {
    try {
      return client.get(path(document), document.message());
    } catch (ApiException e) {
      if (!e.isNotFound() || !document.kind().hasNames()) {
        throw e;
      }
      return null;
    }
  }

  @Override
  public String subject() {
    return document.place() + " (" + document.title() + ")";
  }

  @Override
  public List<ApplyOutcome> preview() {
    return List.of(outcome());
  }

  @Override
  public List<ApplyOutcome> send() {
    ApplyOutcome outcome = outcome();
    switch (outcome.verb()) {
      case CREATE -> warn(client.create(kind.path(), document.message()));
      case SET -> {
        Message after = document.after(requireNonNull(present));
        warn(
            kind == SettingKind.TOPOLOGY
                ? client.put(kind.path(), after)
                : client.update(
                    path(document),
                    after,
                    SettingMerger.paths(after.getDescriptorForType(), document.changing())));
      }
      case DELETE -> {
        if (!delete()) {
          return List.of(ApplyOutcome.kept(document));
        }
      }
      case KEEP, MISS -> {}
    }
    return List.of(outcome);
  }

  private ApplyOutcome outcome() {
    Message nothing = document.message().getDefaultInstanceForType();
    if (document.ensure() == Document.Ensure.ABSENT) {
      return present == null
          ? outcome(ApplyOutcome.Verb.MISS, nothing, nothing)
          : outcome(ApplyOutcome.Verb.DELETE, present, nothing);
    }
    if (present == null) {
      return outcome(ApplyOutcome.Verb.CREATE, nothing, document.message());
    }
    return document.ensure() == Document.Ensure.PRESENT || document.changing().parts().isEmpty()
        ? ApplyOutcome.kept(document)
        : outcome(ApplyOutcome.Verb.SET, present, document.after(present));
  }

  private ApplyOutcome outcome(ApplyOutcome.Verb verb, Message before, Message after) {
    return new ApplyOutcome(
        verb, document.title(), SettingDiff.of("", before, after, kind.fields()));
  }

  private boolean delete() {
    try {
      client.delete(path(document));
      return true;
    } catch (ApiException e) {
      if (e.affectsAllCalls()) {
        throw e;
      }
      warnings.accept(document.title() + " stays: " + e.getMessage());
      return false;
    }
  }

  private void warn(Message saved) {
    if (saved instanceof Award award) {
      award.getWarningsList().forEach(warnings);
    } else if (saved instanceof Topology topology) {
      topology.getWarningsList().forEach(warnings);
    }
  }

  private static String path(Document document) {
    SettingKind kind = document.kind();
    return kind.hasNames() ? AllotClient.path(kind.path(), document.name()) : kind.path();
  }
}
