package dev.allot.mapping;

import com.google.protobuf.InvalidProtocolBufferException;
import dev.allot.api.v1.Job;
import dev.allot.engine.model.jobs.JobSpec;
import java.nio.charset.StandardCharsets;

/**
 * The fields of a job that are stored and shown but that no decision reads, such as its command
 * line. They travel through the engine as one packed {@link Job} message, so a new one needs no
 * change in the engine or the store.
 */
public final class JobAttributes {
  private JobAttributes() {}

  /** The message's bytes as text, which is immutable and takes one byte for each. */
  public static String pack(Job.Builder attributes) {
    return attributes.build().toByteString().toString(StandardCharsets.ISO_8859_1);
  }

  public static Job.Builder unpack(JobSpec spec) {
    return unpack(spec.payload());
  }

  public static Job.Builder unpack(JobSpec.Payload payload) {
    try {
      return Job.newBuilder().mergeFrom(payload.attributes().getBytes(StandardCharsets.ISO_8859_1));
    } catch (InvalidProtocolBufferException e) {
      throw new IllegalStateException("A job's attributes were not packed here", e);
    }
  }
}
