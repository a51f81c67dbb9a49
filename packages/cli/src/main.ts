#!/usr/bin/env node
import { StartupError, UsageError } from '@kiwano/runtime/pure';
import { CommanderError } from 'commander';
import { createProgram } from './program.ts';

try {
  await createProgram().parseAsync();
} catch (error) {
  // Commander has already printed its help or its complaint.
  if (error instanceof CommanderError) process.exit(error.exitCode === 0 ? 0 : 2);
  if (!(error instanceof UsageError || error instanceof StartupError)) throw error;
  console.error(`kiwano: ${error.message}`);
  process.exit(error.exitCode);
}
