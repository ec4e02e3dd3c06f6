import { createTheme } from '@mantine/core';

/** Behaviour only. Colours and sizes are in tokens.css. */
export const theme = createTheme({
  respectReducedMotion: true,
  components: {
    // Locking the scroll would add a style element, which the page's policy forbids.
    Modal: {
      defaultProps: {
        lockScroll: false,
        closeButtonProps: { 'aria-label': 'Close' },
        overlayProps: { backgroundOpacity: 0.35 },
      },
    },
    // It is a `header`, which would pass for a second banner of the page.
    ModalHeader: { defaultProps: { role: 'none' } },
    InputWrapper: { defaultProps: { inputWrapperOrder: ['label', 'input', 'description', 'error'] } },
    Table: { defaultProps: { horizontalSpacing: 'md', verticalSpacing: 8 } },
  },
});
