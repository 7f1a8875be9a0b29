package dev.allot.scheduler.store;

import dev.allot.testing.MigrationsContract;

class MigrationsTest extends MigrationsContract {
  MigrationsTest() {
    super("scheduler");
  }
}
