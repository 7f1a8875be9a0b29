package dev.allot.platform.database;

import com.zaxxer.hikari.HikariDataSource;
import javax.sql.DataSource;

/** A separate pool of database connections, for work that must not wait behind users' queries. */
public final class ReservedPool {
  private ReservedPool() {}

  /** A pool to the same database as the service's own, which its user closes. */
  public static HikariDataSource beside(DataSource shared, String purpose, int size) {
    HikariDataSource model = (HikariDataSource) shared;
    HikariDataSource pool = new HikariDataSource();
    pool.setPoolName(model.getPoolName() + "-" + purpose);
    pool.setJdbcUrl(model.getJdbcUrl());
    pool.setUsername(model.getUsername());
    pool.setPassword(model.getPassword());
    pool.setSchema(model.getSchema());
    pool.setDriverClassName(model.getDriverClassName());
    pool.setExceptionOverride(new ReadOnlyEviction());
    pool.setValidationTimeout(model.getValidationTimeout());
    pool.setConnectionTimeout(model.getConnectionTimeout());
    pool.setDataSourceProperties(model.getDataSourceProperties());
    pool.setMinimumIdle(1);
    pool.setMaximumPoolSize(size);
    return pool;
  }
}
