import { existsSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { Daemon } from './Daemon.js';
import { runProgram, SERVER_PATH, type ServiceRecipe, subfolder } from './LocalService.js';

export const localMariaDb: ServiceRecipe = (folder, layout) => {
  const daemon = new Daemon(subfolder(folder, 'mariadb'), 'mariadb');
  const port = layout.port + 20;
  const [data, setup] = ['data', 'setup.sql'].map((name) => join(daemon.folder, name));
  const env = { ...process.env, PATH: SERVER_PATH };
  const common = ['--no-defaults', `--user=${userInfo().username}`, '--skip-name-resolve'];

  const install = async (): Promise<void> => {
    const draft = `${data}.new`;
    rmSync(draft, { recursive: true, force: true });
    await runProgram('mariadb-install-db', [...common, `--datadir=${draft}`, '--skip-test-db'], env);
    renameSync(draft, data);
  };

  return {
    url: `mysql://dowser:${layout.password}@127.0.0.1:${port}/dowser`,
    async start() {
      if (!existsSync(data)) await install();
      const user = "'dowser'@'127.0.0.1'";
      writeFileSync(
        setup,
        `CREATE USER IF NOT EXISTS ${user} IDENTIFIED BY '${layout.password}';\nGRANT ALL ON \`dowser%\`.* TO ${user};\n`,
      );
      const parameters = [...common, `--datadir=${data}`, `--init-file=${setup}`, '--socket=mariadb.socket'];
      parameters.push('--bind-address=127.0.0.1', `--port=${port}`, '--innodb-buffer-pool-size=512M');
      await daemon.start({ program: 'mariadbd', parameters, port, env });
    },
    stop: (signal) => daemon.stop(signal),
  };
};
