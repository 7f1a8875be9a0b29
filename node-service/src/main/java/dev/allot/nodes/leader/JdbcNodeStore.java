package dev.allot.nodes.leader;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.util.Timestamps;
import dev.allot.api.v1.Drain;
import dev.allot.api.v1.Enforcement;
import dev.allot.api.v1.MemorySystem;
import dev.allot.api.v1.Topology;
import dev.allot.nodes.core.NodeStore;
import dev.allot.nodes.core.SilenceVerdict;
import dev.allot.nodes.core.StoredNode;
import dev.allot.nodes.spi.Backend;
import dev.allot.nodes.spi.Machine;
import dev.allot.platform.lease.JdbcLeaseStore;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** One term's access to the inventory. No write of it commits once a later term has begun. */
public final class JdbcNodeStore implements NodeStore {
  private final JdbcClient jdbc;
  private final TransactionTemplate transactions;
  private final long epoch;
  private final List<Backend> backends;

  public JdbcNodeStore(DataSource database, long epoch, List<Backend> backends) {
    this.backends = backends;
    this.jdbc = JdbcClient.create(database);
    this.transactions = new TransactionTemplate(new JdbcTransactionManager(database));
    this.epoch = epoch;
  }

  @Override
  public List<StoredNode> load() {
    return jdbc.sql("SELECT * FROM node ORDER BY name").query((row, _) -> read(row)).list();
  }

  @Override
  public void save(StoredNode node) {
    Machine machine = node.machine();
    Drain drain = node.drain();
    write(
        jdbc.sql(
                """
                INSERT INTO node (name, driver, identity, cpus, memory_mib, gpu_types, verdict,
                  drain_reason, drain_user, drain_millis, features, weight, enforcement, boot, drain_reboot,
                  sockets, cores_per_socket, threads_per_core, bandwidth_mb, cache_ways, cache_enforced, reserved_mib,
                  generic_resources, comment, drain_down)
                VALUES (?, ?, ?, ?, ?, ?::text[], ?, ?::text, ?::text, ?::bigint, ?::text[], ?, ?, ?, ?, ?, ?, ?,
                  ?, ?, ?, ?,
                  ?::text[], ?, ?)
                ON CONFLICT (name) DO UPDATE SET driver = excluded.driver,
                  identity = excluded.identity, cpus = excluded.cpus,
                  memory_mib = excluded.memory_mib, gpu_types = excluded.gpu_types,
                  verdict = excluded.verdict, drain_reason = excluded.drain_reason,
                  drain_user = excluded.drain_user, drain_millis = excluded.drain_millis,
                  features = excluded.features, weight = excluded.weight,
                  enforcement = excluded.enforcement, boot = excluded.boot,
                  drain_reboot = excluded.drain_reboot, sockets = excluded.sockets,
                  cores_per_socket = excluded.cores_per_socket, threads_per_core = excluded.threads_per_core,
                  bandwidth_mb = excluded.bandwidth_mb, cache_ways = excluded.cache_ways,
                  cache_enforced = excluded.cache_enforced, reserved_mib = excluded.reserved_mib,
                  generic_resources = excluded.generic_resources, comment = excluded.comment,
                  drain_down = excluded.drain_down
                """)
            .param(machine.name())
            .param(machine.backend().id())
            .param(machine.identity())
            .param(machine.cpus())
            .param(machine.memoryMib())
            .param(machine.gpuTypes().toArray(String[]::new))
            .param(node.verdict().name())
            .param(drain == null ? null : drain.getReason())
            .param(drain == null ? null : drain.getUser())
            .param(drain == null ? null : Timestamps.toMillis(drain.getTime()))
            .param(node.description().features().toArray(String[]::new))
            .param(node.description().weight())
            .param(machine.enforcement().name())
            .param(machine.boot())
            .param(drain != null && drain.getReboot())
            .param(machine.layout().sockets())
            .param(machine.layout().coresPerSocket())
            .param(machine.layout().threadsPerCore())
            .param(machine.memorySystem().getBandwidthMb())
            .param(machine.memorySystem().getCacheWays())
            .param(machine.memorySystem().getCacheEnforced())
            .param(machine.memorySystem().getReservedMib())
            .param(
                node.description().genericResources().entrySet().stream()
                    .map(one -> one.getKey() + "=" + one.getValue())
                    .toArray(String[]::new))
            .param(node.description().comment())
            .param(drain != null && drain.getDown()));
  }

  @Override
  public void delete(String name) {
    write(
        jdbc.sql(
                """
                WITH revoked AS (UPDATE enrolment SET revoked_at = now() WHERE node = :name)
                DELETE FROM node WHERE name = :name\
                """)
            .param("name", name));
  }

  @Override
  public Topology loadTopology() {
    byte[] stored =
        jdbc.sql("SELECT record FROM topology").query((row, _) -> row.getBytes(1)).single();
    try {
      return Topology.parseFrom(stored);
    } catch (InvalidProtocolBufferException e) {
      throw new IllegalStateException("The stored topology is damaged", e);
    }
  }

  @Override
  public void saveTopology(Topology topology) {
    write(jdbc.sql("UPDATE topology SET record = ?").param(topology.toByteArray()));
  }

  private void write(JdbcClient.StatementSpec statement) {
    transactions.executeWithoutResult(
        _ -> {
          if (!JdbcLeaseStore.fence(jdbc, epoch)) {
            throw new IllegalStateException("A later leader has replaced epoch " + epoch);
          }
          statement.update();
        });
  }

  private StoredNode read(ResultSet row) throws SQLException {
    String driver = row.getString("driver");
    Array gpuTypes = row.getArray("gpu_types");
    Machine machine =
        new Machine(
            row.getString("name"),
            backends.stream()
                .filter(one -> one.id().equals(driver))
                .findFirst()
                .orElseGet(() -> Backend.absent(driver)),
            row.getString("identity"),
            row.getString("boot"),
            row.getInt("cpus"),
            row.getLong("memory_mib"),
            List.of((String[]) gpuTypes.getArray()),
            Enforcement.valueOf(row.getString("enforcement")),
            new Machine.Layout(
                row.getInt("sockets"),
                row.getInt("cores_per_socket"),
                row.getInt("threads_per_core")),
            MemorySystem.newBuilder()
                .setBandwidthMb(row.getLong("bandwidth_mb"))
                .setReservedMib(row.getLong("reserved_mib"))
                .setCacheWays(row.getInt("cache_ways"))
                .setCacheEnforced(row.getBoolean("cache_enforced"))
                .build());
    String reason = row.getString("drain_reason");
    Drain drain =
        reason == null
            ? null
            : Drain.newBuilder()
                .setReason(reason)
                .setReboot(row.getBoolean("drain_reboot"))
                .setDown(row.getBoolean("drain_down"))
                .setUser(row.getString("drain_user"))
                .setTime(Timestamps.fromMillis(row.getLong("drain_millis")))
                .build();
    return new StoredNode(
        machine,
        drain,
        SilenceVerdict.valueOf(row.getString("verdict")),
        new StoredNode.Description(
            List.of((String[]) row.getArray("features").getArray()),
            row.getInt("weight"),
            Stream.of((String[]) row.getArray("generic_resources").getArray())
                .map(item -> item.split("=", 2))
                .collect(
                    Collectors.toUnmodifiableMap(pair -> pair[0], pair -> Long.valueOf(pair[1]))),
            row.getString("comment")));
  }
}
