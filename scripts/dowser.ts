#!/usr/bin/env node
import { errorCode } from '../common/index.js';
import { describeFailure } from './cli/describeFailure.js';
import { createProgram } from './cli/program.js';
import { Terminal } from './cli/Terminal.js';

const terminal = new Terminal(process.stdout, process.stderr);

// A reader such as `head` may close the pipe early.
process.stdout.on('error', (error) => {
  if (errorCode(error) !== 'EPIPE') terminal.log(`dowser: ${describeFailure(error)}`);
  process.exit(errorCode(error) === 'EPIPE' ? 0 : 1);
});

try {
  await createProgram(terminal).parseAsync();
} catch (error) {
  terminal.log(`dowser: ${describeFailure(error)}`);
  if (process.env.DOWSER_DEBUG) console.error(error);
  process.exitCode = 1;
}
