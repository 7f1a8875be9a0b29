package dev.allot.scheduler.followers.profiles;

import dev.allot.api.v1.Profile;
import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.model.policy.Policy;
import dev.allot.platform.database.StoredMessages;
import dev.allot.scheduler.mapping.ProfileMessages;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import javax.sql.DataSource;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** The table of profiles. */
@Component
public class ProfileTable {
  public static final int MAX_PER_OWNER = 1000;
  private static final String KEY = "owner = ? AND program = ? AND tasks = ? AND cpus_per_task = ?";

  private final JdbcClient jdbc;
  private final TransactionTemplate transactions;

  ProfileTable(DataSource database) {
    jdbc = JdbcClient.create(database);
    transactions = new TransactionTemplate(new JdbcTransactionManager(database));
  }

  /** Gives the jobs of one call the profiles that can place them, and reads each only once. */
  public UnaryOperator<JobSpec> attacher(Policy policy) {
    if (policy.partitions().stream().noneMatch(partition -> partition.sharing().spreads())) {
      return UnaryOperator.identity();
    }
    Map<ProfileKey, Optional<dev.allot.engine.model.jobs.Profile>> read = new HashMap<>();
    return spec ->
        ProfileKey.of(spec)
            .flatMap(key -> read.computeIfAbsent(key, _ -> find(key).map(ProfileMessages::profile)))
            .filter(profile -> profile.compact().isPresent())
            .map(profile -> spec.withProfile(profile))
            .orElse(spec);
  }

  Optional<Profile> find(ProfileKey key) {
    return jdbc.sql("SELECT record FROM profiles WHERE " + KEY)
        .params(columns(key))
        .query(ProfileTable::profile)
        .optional();
  }

  /** The next ones of the key's owner, of one program or, if that is empty, of all. */
  public List<Profile> after(ProfileKey key, String program, int most) {
    return jdbc.sql(
            """
        SELECT record FROM profiles
        WHERE owner = ? AND (program, tasks, cpus_per_task) > (?, ?, ?) AND ? IN ('', program)
        ORDER BY program, tasks, cpus_per_task LIMIT ?
        """)
        .params(columns(key))
        .param(program)
        .param(most)
        .query(ProfileTable::profile)
        .list();
  }

  /** False if it is new and its owner has no room, even without those that were not asked for. */
  public boolean save(Profile profile, boolean askedFor) {
    return transactions.execute(
        _ -> {
          lock();
          ProfileKey key = ProfileKey.of(profile);
          if (find(key).isEmpty() && !makeRoom(key.owner())) {
            return false;
          }
          jdbc.sql(
                  """
          INSERT INTO profiles VALUES (?, ?, ?, ?, ?, clock_timestamp(), ?)
          ON CONFLICT (owner, program, tasks, cpus_per_task) DO UPDATE
          SET asked_for = profiles.asked_for OR excluded.asked_for,
            changed_at = excluded.changed_at, record = excluded.record
          """)
              .params(columns(key))
              .param(askedFor)
              .param(profile.toByteArray())
              .update();
          return true;
        });
  }

  /** False if there was none. */
  public boolean remove(String owner, String program) {
    return transactions.execute(
        _ -> {
          lock();
          return jdbc.sql("DELETE FROM profiles WHERE owner = ? AND program = ?")
                  .params(owner, program)
                  .update()
              > 0;
        });
  }

  /** Runs the work in one transaction, during which no one else changes a profile. */
  void changing(Runnable work) {
    transactions.executeWithoutResult(
        _ -> {
          lock();
          work.run();
        });
  }

  /** The row of the learner's cursor serves as the lock on all profiles. */
  private void lock() {
    long _ =
        jdbc.sql("SELECT last_change FROM profiles_learnt FOR UPDATE").query(Long.class).single();
  }

  private boolean makeRoom(String owner) {
    return jdbc.sql("SELECT count(*) FROM profiles WHERE owner = ?")
                .param(owner)
                .query(Long.class)
                .single()
            < MAX_PER_OWNER
        || jdbc.sql(
                    """
            DELETE FROM profiles WHERE (owner, program, tasks, cpus_per_task) = (
              SELECT owner, program, tasks, cpus_per_task FROM profiles
              WHERE owner = ? AND NOT asked_for ORDER BY changed_at LIMIT 1)
            """)
                .param(owner)
                .update()
            > 0;
  }

  private static List<?> columns(ProfileKey key) {
    return List.of(key.owner(), key.program(), key.tasks(), key.cpusPerTask());
  }

  private static Profile profile(ResultSet row, int number) throws SQLException {
    return StoredMessages.parse(Profile.parser(), row.getBytes(1));
  }
}
