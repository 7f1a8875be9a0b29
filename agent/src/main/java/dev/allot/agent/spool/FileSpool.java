package dev.allot.agent.spool;

import static java.lang.System.Logger.Level.WARNING;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import com.sun.security.auth.module.UnixSystem;
import dev.allot.agent.cache.CacheAllocator;
import dev.allot.agent.care.CareSettings;
import dev.allot.agent.core.Epochs;
import dev.allot.agent.core.Spool;
import dev.allot.agent.limits.DeviceAssigner;
import dev.allot.api.internal.v1.Run;
import dev.allot.api.internal.v1.RunEnd;
import dev.allot.api.internal.v1.RunId;
import dev.allot.api.internal.v1.RunReport;
import dev.allot.api.v1.NodeShare;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The spool as a folder on a local disk. docs/reference/agent.md describes its files. */
public final class FileSpool implements Spool, Closeable {
  private static final System.Logger LOG = System.getLogger(FileSpool.class.getName());
  private static final String FORMAT = "1";
  private static final Pattern ID = Pattern.compile("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}");
  private static final FileAttribute<?> PRIVATE =
      PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------"));

  private final Path folder;
  private final String node;

  private final DeviceAssigner deviceAssigner;
  private final CacheAllocator cache;
  private final CareSettings care;
  private final SpoolLock lock;
  private final String id;
  private final List<String> damage = new CopyOnWriteArrayList<>();
  private Epochs epochs;
  private @Nullable StepSetup steps;

  /** Locks the spool, making it first if need be. */
  public static FileSpool open(
      Path path,
      String node,
      DeviceAssigner deviceAssigner,
      CacheAllocator cache,
      CareSettings care)
      throws IOException {
    Path parent = path.toAbsolutePath().getParent();
    if (parent != null && !Files.isDirectory(parent)) {
      Files.createDirectories(parent);
    }
    if (!Files.isDirectory(path)) {
      Files.createDirectory(path, PRIVATE);
    }
    Path folder = path.toRealPath();
    requirePrivate(folder);
    SpoolLock lock = SpoolLock.take(folder);
    try {
      return new FileSpool(folder, node, deviceAssigner, cache, care, lock);
    } catch (IOException | RuntimeException e) {
      lock.close();
      throw e;
    }
  }

  private FileSpool(
      Path folder,
      String node,
      DeviceAssigner deviceAssigner,
      CacheAllocator cache,
      CareSettings care,
      SpoolLock lock)
      throws IOException {
    this.deviceAssigner = deviceAssigner;
    this.cache = cache;
    this.care = care;
    this.folder = folder;
    this.node = node;

    this.lock = lock;
    for (String name : List.of("bin", "helpers", "login", "pam", "runs")) {
      Files.createDirectories(folder.resolve(name), PRIVATE);
    }
    Path state = folder.resolve("state");
    Path copy = folder.resolve("id");
    Map<String, String> fields = FieldRecord.parse(read(state));
    String format = fields.getOrDefault("format", FORMAT);
    if (format.matches("\\d+") && !format.equals(FORMAT)) {
      throw new IOException(
          "%s is not a spool of format %s. Run the agent that wrote it, or choose another spool."
              .formatted(folder, FORMAT));
    }
    String copied = new String(read(copy), UTF_8);
    id =
        Stream.of(fields.getOrDefault("id", ""), copied)
            .filter(ID.asMatchPredicate())
            .findFirst()
            .orElseGet(() -> UUID.randomUUID().toString());
    epochs =
        new Epochs(
            epoch(fields, "node_epoch"),
            epoch(fields, "scheduler_epoch"),
            epoch(fields, "scheduler_stream"));
    if (!Arrays.equals(read(state), state(epochs))) {
      if (Files.exists(state)) {
        note("%s was damaged, and is written anew.".formatted(state));
      }
      storeEpochs(epochs);
    }
    if (!copied.equals(id)) {
      replace(copy, id.getBytes(UTF_8));
    }
  }

  /** An epoch that cannot be read counts as 0, and is learnt again from the next order. */
  private static long epoch(Map<String, String> fields, String key) {
    String digits = fields.getOrDefault(key, "");
    return digits.matches("\\d{1,18}") ? Long.parseLong(digits) : 0;
  }

  /** Describes each damaged file that has been found so far. */
  public List<String> damage() {
    return List.copyOf(damage);
  }

  private void note(String sentence) {
    if (!damage.contains(sentence)) {
      damage.add(sentence);
      LOG.log(WARNING, sentence);
    }
  }

  /** Whoever can write to the spool can run anything as the agent's user. */
  private static void requirePrivate(Path folder) throws IOException {
    boolean own = Files.getAttribute(folder, "unix:uid").equals((int) new UnixSystem().getUid());
    Set<PosixFilePermission> rights = Files.getPosixFilePermissions(folder);
    if (!own
        || rights.contains(PosixFilePermission.GROUP_WRITE)
        || rights.contains(PosixFilePermission.OTHERS_WRITE)) {
      throw new IOException(
          "Other users can write to the spool %s. Choose a folder that the agent's user owns, and chmod go-w it."
              .formatted(folder));
    }
  }

  public Path folder() {
    return folder;
  }

  public Path path(RunId run, RunFile file) {
    return folder.resolve("runs").resolve(file.fileName(run));
  }

  public boolean isClaimed(RunId run) {
    return Files.exists(path(run, RunFile.CLAIMED));
  }

  /** What the run's journal says now. Any thread may ask. */
  public RunReport report(RunId run) throws IOException {
    Path file = path(run, RunFile.JOURNAL);
    RunJournal journal = new RunJournal(read(file));
    RunReport report =
        journal.report(run, file, Instant.ofEpochMilli(file.toFile().lastModified()));
    if (journal.isDamaged()) {
      note("%s is damaged, so job %d fails with its result lost.".formatted(file, run.getJob()));
    }
    if (!report.hasEnd()) {
      return report;
    }
    RunReport.Builder whole = report.toBuilder();
    RunEnd.Builder end =
        whole
            .getEndBuilder()
            .addAllSteps(records().steps(run, Optional.of(report.getEnd().getTime())));
    records().activity(run).ifPresent(end::addActivity);
    if (end.hasConsumption()) {
      end.getConsumptionBuilder().addAllCachePoints(cache.points(run));
    }
    return whole.build();
  }

  public RunRecords records() {
    return new RunRecords(folder.resolve("runs"));
  }

  /** It must be called before the first run is recorded. */
  public void offer(StepSetup setup) {
    steps = setup;
  }

  /**
   * Replaces a file of the spool, wholly or not at all, and syncs it. Only its owner may use it.
   */
  public void replace(Path file, byte[] bytes) throws IOException {
    Path draft = file.resolveSibling(file.getFileName() + ".new");
    Files.write(draft, bytes, CREATE, TRUNCATE_EXISTING, WRITE, SYNC);
    Files.setPosixFilePermissions(draft, PosixFilePermissions.fromString("rwx------"));
    Files.move(draft, file, ATOMIC_MOVE);
    try (FileChannel parent = FileChannel.open(file.resolveSibling("."))) {
      parent.force(true);
    }
  }

  @Override
  public String id() {
    return id;
  }

  @Override
  public Epochs epochs() {
    return epochs;
  }

  @Override
  public void storeEpochs(Epochs higher) throws IOException {
    replace(folder.resolve("state"), state(higher));
    epochs = higher;
  }

  private byte[] state(Epochs known) {
    return new FieldRecord()
        .add("format", FORMAT)
        .add("id", id)
        .add("node_epoch", known.node())
        .add("scheduler_epoch", known.scheduler())
        .add("scheduler_stream", known.schedulerStream())
        .complete()
        .bytes();
  }

  @Override
  public List<Entry> recover() throws IOException {
    List<RunId> runs;
    try (Stream<Path> files = Files.list(folder.resolve("runs"))) {
      runs =
          files
              .flatMap(file -> RunFile.runOf(file.getFileName().toString()).stream())
              .distinct()
              .sorted(Comparator.comparingLong(RunId::getJob).thenComparingInt(RunId::getAttempt))
              .toList();
    }
    List<Entry> entries = new ArrayList<>();
    for (RunId run : runs) {
      try {
        recover(run).ifPresent(entries::add);
      } catch (IOException e) {
        note(
            "The files of job %d cannot be read (%s), and are tried again."
                .formatted(run.getJob(), e));
        entries.add(new Entry(RunReport.newBuilder().setId(run).build(), true));
      }
    }
    cache.apply(this::isOver);
    return entries;
  }

  private Optional<Entry> recover(RunId run) throws IOException {
    // In the order of a run's life, because a supervisor may be claiming it at this moment.
    boolean recorded = FieldRecord.isComplete(read(path(run, RunFile.LAUNCH)));
    // A journal that tells of a launch is proof of a claim whose record is lost.
    boolean claimed =
        isClaimed(run) || FieldRecord.parse(read(path(run, RunFile.JOURNAL))).containsKey("boot");
    RunReport report = report(run);
    if (!recorded && !claimed && !report.hasEnd()) {
      remove(run);
      return Optional.empty();
    }
    byte[] record = read(path(run, claimed ? RunFile.CLAIMED : RunFile.LAUNCH));
    deviceAssigner.restore(run, LaunchRecord.cpus(record));
    cache.hold(run, LaunchRecord.cpus(record), LaunchRecord.ways(record));
    return Optional.of(new Entry(report, claimed));
  }

  /** The record is not synced. If it is lost before it is claimed, the order is sent again. */
  @Override
  public void record(Run run) throws IOException {
    NodeShare share =
        run.getSharesList().stream()
            .filter(one -> one.getNode().equals(node))
            .findFirst()
            .orElse(NodeShare.getDefaultInstance());
    DeviceAssigner.Grant grant = deviceAssigner.grant(run.getId(), share, this::isOver);
    Files.write(
        path(run.getId(), RunFile.LAUNCH),
        LaunchRecord.of(run, node, requireNonNull(steps), grant, care));
    cache.hold(run.getId(), grant.cpus(), grant.ways());
    cache.applyOrWarn(this::isOver);
    if (run.getLaunch().getSweepCache() && !run.getHolds()) {
      cache.sweep(run.getId(), this::isOver);
    }
  }

  private boolean isOver(RunId run) {
    try {
      return report(run).hasEnd();
    } catch (IOException _) {
      return false;
    }
  }

  @Override
  public boolean withdraw(RunId run, RunEnd end) throws IOException {
    Files.deleteIfExists(path(run, RunFile.LAUNCH));
    if (isClaimed(run)) {
      return false;
    }
    replace(path(run, RunFile.JOURNAL), RunJournal.of(end));
    return true;
  }

  @Override
  public void remove(RunId run) throws IOException {
    deviceAssigner.release(run);
    cache.release(run);
    for (RunFile file : RunFile.values()) {
      Files.deleteIfExists(path(run, file));
    }
  }

  @Override
  public void close() throws IOException {
    lock.close();
  }

  static byte[] read(Path file) throws IOException {
    try {
      return Files.readAllBytes(file);
    } catch (NoSuchFileException e) {
      return new byte[0];
    }
  }
}
