package dev.allot.nodes;

import dev.allot.testing.MigrationsContract;

class MigrationsTest extends MigrationsContract {
  MigrationsTest() {
    super("nodes");
  }
}
