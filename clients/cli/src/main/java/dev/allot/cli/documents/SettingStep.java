package dev.allot.cli.documents;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.Message;
import dev.allot.api.v1.Award;
import dev.allot.api.v1.Topology;
import dev.allot.cli.client.ApiException;
import dev.allot.cli.client.Settings;
import dev.allot.cli.shell.CommandException;
import dev.allot.cli.shell.Shell;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One setting with an address of its own. */
final class SettingStep implements Step {
  private final Shell shell;
  private final Settings settings;
  private final Document document;
  private final Kind kind;
  private final @Nullable Message present;

  /** With null for a setting that the cluster lacks. */
  SettingStep(Shell shell, Settings settings, Document document, @Nullable Message present) {
    this.shell = shell;
    this.settings = settings;
    this.document = document;
    this.kind = document.kind();
    this.present = present;
    // An award's account cannot be changed, so the field is not sent and must not be lost.
    if (present instanceof Award award
        && document.message() instanceof Award given
        && document.stated().contains("account")
        && !award.getAccount().equalsIgnoreCase(given.getAccount())) {
      throw new CommandException(
          document.place()
              + ": "
              + document.title()
              + " belongs to the account "
              + award.getAccount()
              + "; name that, or remove the award first");
    }
  }

  static @Nullable Message read(Settings settings, Document document) {
    try {
      return settings.get(path(document), document.message());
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
  public List<Outcome> foresee() {
    return List.of(outcome());
  }

  @Override
  public List<Outcome> send() {
    Outcome outcome = outcome();
    switch (outcome.verb()) {
      case CREATE -> warn(settings.create(kind.path(), document.message()));
      case SET -> {
        Message after = after(requireNonNull(present));
        warn(
            kind == Kind.TOPOLOGY
                ? settings.put(kind.path(), after)
                : settings.update(
                    path(document),
                    after,
                    Overlay.paths(after.getDescriptorForType(), document.changing())));
      }
      case DELETE -> {
        if (!delete()) {
          return List.of(Outcome.kept(document));
        }
      }
      case KEEP, MISS -> {}
    }
    return List.of(outcome);
  }

  private Outcome outcome() {
    Message nothing = document.message().getDefaultInstanceForType();
    if (document.ensure() == Document.Ensure.ABSENT) {
      return present == null
          ? outcome(Outcome.Verb.MISS, nothing, nothing)
          : outcome(Outcome.Verb.DELETE, present, nothing);
    }
    if (present == null) {
      return outcome(Outcome.Verb.CREATE, nothing, document.message());
    }
    return document.ensure() == Document.Ensure.PRESENT || document.changing().parts().isEmpty()
        ? Outcome.kept(document)
        : outcome(Outcome.Verb.SET, present, after(present));
  }

  private Outcome outcome(Outcome.Verb verb, Message before, Message after) {
    return new Outcome(verb, document.title(), Comparison.of("", before, after, kind.fields()));
  }

  /** A topology is one drawing, of which no part stands alone. */
  private Message after(Message before) {
    return kind == Kind.TOPOLOGY
        ? document.message()
        : Overlay.of(before, document.message(), document.changing());
  }

  private boolean delete() {
    try {
      settings.delete(path(document));
      return true;
    } catch (ApiException e) {
      if (e.isGeneral()) {
        throw e;
      }
      shell.warn(document.title() + " stays: " + e.getMessage());
      return false;
    }
  }

  private void warn(Message saved) {
    if (saved instanceof Award award) {
      award.getWarningsList().forEach(shell::warn);
    } else if (saved instanceof Topology topology) {
      topology.getWarningsList().forEach(shell::warn);
    }
  }

  private static String path(Document document) {
    Kind kind = document.kind();
    return kind.hasNames() ? Settings.path(kind.path(), document.name()) : kind.path();
  }
}
