package dev.allot.simulation;

import dev.allot.platform.lease.Lease;
import dev.allot.platform.lease.TermListener;
import java.time.Instant;

/** A process that can be killed, frozen, cut off and started again, on a machine with a clock. */
abstract class Replica {
  protected final World world;
  protected World.Life life;
  protected Lease lease;
  private long leaseHangsUntil;
  private long skewMillis;

  Replica(World world) {
    this.world = world;
  }

  /** Makes all of the process's memory anew. */
  protected abstract void boot();

  final void start() {
    life = world.newLife(this::crash);
    boot();
  }

  final void crash() {
    if (life.alive) {
      life.alive = false;
      world.after(world.random.nextInt(10_000), this::start);
    }
  }

  /** As for an upgrade. */
  final void stop() {
    life.after(
        0,
        () -> {
          try {
            if (lease != null) {
              lease.release();
            }
          } catch (Schema.Outage _) {
            // The lease runs out by itself.
          }
          crash();
        });
  }

  /** May outlast the lease, so that the process wakes up deposed and does not know it. */
  final void freeze() {
    life.frozenUntil = world.now + world.random.nextInt(15_000);
  }

  /** It reaches neither the database nor any other process. */
  final void isolate() {
    life.isolatedUntil = world.now + world.random.nextInt(30_000);
  }

  /** The lease's query hangs, so the process goes on working after it has been deposed. */
  final void hangLease() {
    leaseHangsUntil = world.now + world.random.nextInt(60_000);
  }

  /** The clock stays wrong when the faults stop. */
  final void setClock() {
    skewMillis += world.jump();
  }

  final Instant timeOfDay() {
    return Instant.ofEpochMilli(world.now + skewMillis);
  }

  protected final void seekLead(Schema schema, TermListener listener) {
    lease = new Lease(schema.lease(), listener, 5000);
    life.every(
        1000,
        () -> {
          if (world.now >= leaseHangsUntil) {
            lease.tick(world.now);
          }
        });
  }
}
