package dev.allot.simulation;

import dev.allot.engine.model.jobs.Job;
import dev.allot.scheduler.commit.Store;
import java.util.List;

/** {@link Bug#ANSWER_BEFORE_COMMIT}: a commit is written only before the writer's next use. */
final class WriteBehind implements Store {
  private final Store store;
  private Commit unwritten;

  WriteBehind(Store store) {
    this.store = store;
  }

  Store flushed() {
    Commit due = unwritten;
    unwritten = null;
    if (due != null) {
      store.commit(due);
    }
    return store;
  }

  @Override
  public State load() {
    return flushed().load();
  }

  @Override
  public Difference since(Mark mark) {
    return flushed().since(mark);
  }

  @Override
  public List<Job> findByRequest(List<RequestKey> keys) {
    return flushed().findByRequest(keys);
  }

  @Override
  public List<Job> findById(List<Long> ids) {
    return flushed().findById(ids);
  }

  @Override
  public void commit(Commit commit) {
    flushed();
    unwritten = commit;
  }
}
