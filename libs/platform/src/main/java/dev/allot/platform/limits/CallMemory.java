package dev.allot.platform.limits;

import com.google.protobuf.Message;
import io.grpc.Context;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * An estimate of how much heap one call uses. Raising it throws if the {@link MemoryBudget} has no
 * room.
 */
public final class CallMemory implements AutoCloseable {
  /** Each byte of a request is there as it came, as parsed, and in two copies on its way on. */
  public static final int PER_BYTE = 4;

  static final Context.Key<CallMemory> OF_CALL = Context.key("allot-footprint");

  /** So much is not counted, because the number of calls bounds it. */
  static final int FREE = 128 << 10;

  /** An answer is there as objects, and as text or buffers until the caller has read it. */
  private static final int PER_BYTE_OF_ANSWER = 6;

  private final MemoryBudget budget;
  private final Supplier<String> findOwner;
  private @Nullable String owner;
  private long size;
  private boolean closed;

  CallMemory(MemoryBudget budget, Supplier<String> findOwner) {
    this.budget = budget;
    this.findOwner = findOwner;
  }

  /** Counts what a few characters of the present call's request have been expanded to. */
  public static void expanded(long bytes) {
    CallMemory callMemory = OF_CALL.get();
    if (callMemory != null) {
      callMemory.add(bytes);
    }
  }

  public synchronized void add(long bytes) {
    if (closed) {
      return;
    }
    if (size + bytes > FREE) {
      if (owner == null) {
        owner = findOwner.get();
      }
      budget.take(owner, counted(), size + bytes - FREE - counted());
    }
    size += bytes;
  }

  /** Only for the answer to a read, which can be asked for again. None is too large by itself. */
  public synchronized void addAnswer(Message answer) {
    if (answer.getSerializedSize() > FREE) {
      add(
          Math.clamp(
              budget.share() - size, 0, PER_BYTE_OF_ANSWER * (long) answer.getSerializedSize()));
    }
  }

  @Override
  public synchronized void close() {
    if (!closed && owner != null) {
      budget.release(owner, counted());
    }
    closed = true;
  }

  private long counted() {
    return Math.max(0, size - FREE);
  }
}
