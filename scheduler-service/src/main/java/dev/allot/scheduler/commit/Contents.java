package dev.allot.scheduler.commit;

import com.google.protobuf.ByteString;
import dev.allot.api.internal.v1.Invocation;
import dev.allot.engine.model.jobs.Job;
import dev.allot.platform.database.StoredMessages;

/** Reads jobs' scripts and environments back from storage. It is not for the writer's thread. */
@FunctionalInterface
public interface Contents {
  ByteString read(String hash);

  default String script(Job job) {
    return read(job.spec().payload().scriptHash()).toStringUtf8();
  }

  default Invocation invocation(Job job) {
    byte[] bytes = read(job.spec().payload().invocationHash()).toByteArray();
    return StoredMessages.parse(Invocation.parser(), bytes);
  }
}
