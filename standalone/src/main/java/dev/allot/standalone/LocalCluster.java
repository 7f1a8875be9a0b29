package dev.allot.standalone;

import com.google.common.io.Closer;
import dev.allot.api.v1.Role;
import dev.allot.platform.auth.Caller;
import dev.allot.platform.auth.Keys;
import dev.allot.platform.auth.TokenSigner;
import dev.allot.postgres.Database;
import dev.allot.postgres.EmbeddedPostgres;
import dev.allot.scheduler.leader.Leader;
import dev.allot.slurm.site.ImportedSite;
import dev.allot.slurm.site.SiteNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts PostgreSQL, the three services and the agents in order, and stops them in reverse. */
public final class LocalCluster implements AutoCloseable {
  /**
   * What to start.
   *
   * @param home where Allot is installed
   * @param site what a slurm.conf sets, if one was given
   * @param database the user's own, or null for the embedded one
   */
  public record Settings(
      Path home,
      int port,
      List<SiteNode> nodes,
      @Nullable ImportedSite site,
      @Nullable Database database) {}

  /** A cluster that takes jobs, and an administrator's token for it. */
  public record Ready(Addresses addresses, String token, List<String> warnings) {}

  private static final Logger LOG = LoggerFactory.getLogger(LocalCluster.class);
  private static final Duration TOKEN_LIFETIME = Duration.ofDays(3650);

  private final Settings settings;
  private final DataFolder folder;

  /** Closes in the opposite order of starting, and goes on past a failure. */
  private final Closer parts = Closer.create();

  private @Nullable Leader leader;

  public LocalCluster(Settings settings, DataFolder folder) {
    this.settings = settings;
    this.folder = folder;
  }

  /** Returns once jobs can run. Close the cluster even if this throws. */
  public synchronized Ready start() throws IOException, InterruptedException {
    Addresses addresses = Addresses.around(settings.port());
    LOG.info("The ports are {}", addresses);
    Database database = settings.database();
    CompletableFuture<?> databaseUp = CompletableFuture.completedFuture(true);
    if (database == null) {
      EmbeddedPostgres postgres =
          new EmbeddedPostgres(
              settings.home().resolve("postgres"),
              folder.resolve("postgres"),
              addresses.postgres());
      parts.register(postgres::close);
      database = postgres.database();
      databaseUp =
          CompletableFuture.runAsync(() -> startUnchecked(postgres), Thread::startVirtualThread);
    } else {
      database.check();
    }

    Path keys = folder.resolve("keys");
    TokenSigner signer = new TokenSigner(Keys.createIfAbsent(keys));
    List<String> shared = new ArrayList<>(database.arguments());
    shared.add("--allot.auth.keys=" + keys);
    LocalServices services = new LocalServices(addresses, shared, databaseUp);
    parts.register(services::close);
    databaseUp.join();
    leader = services.await();

    LocalNodes nodes = new LocalNodes(Files.createDirectories(folder.resolve("spool")));
    parts.register(nodes::close);
    nodes.start(settings.nodes(), addresses, name -> sign(signer, name, Role.ROLE_AGENT));
    String token = sign(signer, System.getProperty("user.name"), Role.ROLE_ADMINISTRATOR);
    List<String> warnings = new ArrayList<>(nodes.await(addresses, token, leader));
    warnings.addAll(new LocalSite(folder, addresses, token).set(settings.site()));

    parts.register(folder::removeEnv);
    folder.writeEnv(addresses, token, settings.home().resolve("bin"), settings.nodes().size());
    return new Ready(addresses, token, warnings);
  }

  /** How many jobs hold nodes, and would outlive a stop. */
  public synchronized int runningJobs() {
    return Optional.ofNullable(leader)
        .flatMap(Leader::committedIfLeading)
        .map(committed -> committed.snapshot().jobsOnNodes())
        .orElse(0);
  }

  @Override
  public synchronized void close() throws IOException {
    parts.close();
  }

  private static void startUnchecked(EmbeddedPostgres postgres) {
    try {
      postgres.start();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure.getMessage(), failure);
    }
  }

  private static String sign(TokenSigner signer, String name, Role role) {
    return signer.sign(
        UUID.randomUUID(), new Caller(name, role, Instant.now().plus(TOKEN_LIFETIME)));
  }
}
