package dev.allot.cli.warm;

import dev.allot.cli.shell.Attendant;
import dev.allot.cli.shell.CallingProcess;
import dev.allot.slurm.jobs.UnixUsers;
import dev.allot.slurm.launch.RawText;
import dev.allot.slurm.launch.ResourceLimit;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.ConcurrentHashMap;

/** A caller of the warm process, as it describes itself. Nothing of it outlasts its call. */
final class RemoteProcess implements CallingProcess {
  // The places of the texts in a call. The words follow them, and then the variables.
  private static final int ID = 0;
  private static final int DIRECTORY = 1;
  private static final int HOST = 2;
  private static final int UMASK = 3;
  private static final int TERMINAL = 4;
  private static final int LIMITS = 5;
  private static final int WORD_COUNT = 6;

  private final CallerLink link;
  private final List<String> texts;
  private final int firstVariable;
  private final RemoteAttendant attendant;
  private final Map<String, Optional<UnixUsers.Entry>> users = new ConcurrentHashMap<>();

  RemoteProcess(CallerLink link, Frame call) {
    this.link = link;
    texts = call.texts();
    attendant = new RemoteAttendant(link, texts.get(DIRECTORY));
    firstVariable = WORD_COUNT + 1 + Integer.parseInt(texts.get(WORD_COUNT));
  }

  /** Takes in what the caller sends, until it hangs up. */
  void listen() {
    link.listen(attendant::take);
  }

  /** The command's name and its arguments. */
  List<String> words() {
    return texts.subList(WORD_COUNT + 1, firstVariable);
  }

  Map<String, String> environment() {
    Map<String, String> variables = new HashMap<>();
    for (String entry : texts.subList(firstVariable, texts.size())) {
      int equals = entry.indexOf('=');
      if (equals > 0) {
        variables.putIfAbsent(entry.substring(0, equals), entry.substring(equals + 1));
      }
    }
    return variables;
  }

  Path directory() {
    return Path.of(RawText.shown(texts.get(DIRECTORY)));
  }

  @Override
  public String callId() {
    return texts.get(ID);
  }

  @Override
  public boolean isOnTerminal() {
    return texts.get(TERMINAL).equals("1");
  }

  @Override
  public OptionalInt umask() {
    return OptionalInt.of(Integer.parseInt(texts.get(UMASK)));
  }

  @Override
  public Map<String, Long> softLimits() {
    return ResourceLimit.soft(texts.get(LIMITS));
  }

  @Override
  public String hostName() {
    return RawText.shown(texts.get(HOST));
  }

  @Override
  public Attendant attendant() {
    return attendant;
  }

  @Override
  public UnixUsers users() {
    return name -> users.computeIfAbsent(name, this::findUser);
  }

  @Override
  public byte[] read(String file, int most) throws IOException {
    return link.ask(Frame.READ_FILE, RawText.encode(checked(file) + "\0" + most)).payload();
  }

  @Override
  public void write(String file, byte[] content) throws IOException {
    ByteArrayOutputStream payload = new ByteArrayOutputStream();
    payload.write(RawText.encode(checked(file) + "\0"));
    payload.write(content);
    link.ask(Frame.WRITE_FILE, payload.toByteArray());
  }

  /** The caller would take a name to end at its first zero. */
  static String checked(String name) throws NoSuchFileException {
    if (name.contains("\0")) {
      throw new NoSuchFileException(name);
    }
    return name;
  }

  private Optional<UnixUsers.Entry> findUser(String name) {
    try {
      List<String> found = link.ask(Frame.FIND_USER, RawText.encode(checked(name))).texts();
      return found.isEmpty()
          ? Optional.empty()
          : Optional.of(
              new UnixUsers.Entry(
                  found.get(0),
                  found.get(1),
                  found.get(3).isEmpty() ? found.get(2) : found.get(3),
                  found.get(2)));
    } catch (IOException _) {
      return Optional.empty();
    }
  }
}
