import '@mantine/core/styles.css';
import './styles/tokens.css';
import './styles/shell.css';
import './styles/ui.css';
import './styles/pages.css';
import { MantineProvider } from '@mantine/core';
import { QueryClientProvider } from '@tanstack/react-query';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { BrowserRouter } from 'react-router';
import { cache } from './api/cache';
import { takeKeyFromAddress } from './credentials/credential';
import { shareBetweenTabs } from './credentials/tabs';
import { IssuedKeyDialog } from './domain/issued-key';
import { App } from './shell/app';
import { theme } from './styles/theme';

takeKeyFromAddress();
addEventListener('hashchange', takeKeyFromAddress);
shareBetweenTabs();

createRoot(document.getElementById('root') ?? document.body).render(
  <StrictMode>
    {/* Mantine would write its variables and classes into style elements, which the page's policy forbids. */}
    <MantineProvider
      theme={theme}
      forceColorScheme="light"
      withCssVariables={false}
      withGlobalClasses={false}
    >
      <QueryClientProvider client={cache}>
        <BrowserRouter>
          <App />
          <IssuedKeyDialog />
        </BrowserRouter>
      </QueryClientProvider>
    </MantineProvider>
  </StrictMode>,
);
